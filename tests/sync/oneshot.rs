use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;

use coro_core::sync::oneshot::channel;
use coro_core::{block_on, spawn};

use crate::support::*;
use crate::waiter::Waiter;

#[test]
fn an_aborted_sender_is_an_error() {
    let (sender, receiver) = channel::<u8>();
    spawn(hold(sender)).abort();
    assert_eq!(block_on(receiver).unwrap_err().to_string(), "channel closed");
}

#[test]
fn a_cancelled_wait_on_a_borrowed_receiver_loses_nothing() {
    let (sender, mut receiver) = channel();
    let waiting = Waiter::pending(&mut receiver);
    sender.send(5).unwrap();
    drop(waiting);
    assert_eq!(block_on(&mut receiver), Ok(5));
    assert!(panic_message(|| block_on(receiver)).contains("after it ended"));
}

#[test]
fn dropping_the_receiver_drops_a_sent_value() {
    let value = Rc::new(());
    let (sender, receiver) = channel();
    sender.send(Rc::clone(&value)).unwrap();
    drop(receiver);
    assert_eq!(Rc::strong_count(&value), 1);
}

#[test]
fn closing_wakes_a_receive_that_was_pending() {
    let (_sender, receiver) = channel::<u8>();
    let receiver = RefCell::new(receiver);
    let waiting = Waiter::pending(poll_fn(|cx| Pin::new(&mut *receiver.borrow_mut()).poll(cx)));
    receiver.borrow_mut().close();
    assert!(waiting.finish().is_err());
}
