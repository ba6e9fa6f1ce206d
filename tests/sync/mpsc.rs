use std::cell::RefCell;
use std::future::poll_fn;
use std::rc::Rc;

use coro_core::sync::mpsc::channel;
use coro_core::sync::mpsc::error::{SendError, TryRecvError, TrySendError};
use coro_core::{block_on, spawn};

use crate::support::*;
use crate::waiter::Waiter;

#[test]
fn busy_senders_take_turns_and_never_overfill() {
    let (sender, mut receiver) = channel(1);
    sender.try_send('-').unwrap();
    for name in ['a', 'b', 'c'] {
        let sender = sender.clone();
        spawn(async move {
            for _ in 0..3 {
                sender.send(name).await.unwrap();
            }
        });
    }
    drop(sender);
    let mut seen = String::new();
    block_on(async {
        yield_now().await;
        while let Some(name) = receiver.recv().await {
            assert!(receiver.is_empty());
            seen.push(name);
        }
    });
    assert_eq!(seen, "-abcabcabc");
}

#[test]
fn a_cancelled_send_passes_its_room_on_and_nobody_jumps_the_line() {
    let (sender, mut receiver) = channel(1);
    sender.try_send(0).unwrap();
    let [first, second, third] = [1, 2, 3].map(|n| Waiter::pending(sender.send(n)));
    assert_eq!(receiver.try_recv(), Ok(0));
    assert!(first.is_woken() && !second.is_woken());
    assert_eq!(sender.try_send(9), Err(TrySendError::Full(9)));

    drop(first);
    second.finish().unwrap();
    assert_eq!(receiver.try_recv(), Ok(2));
    drop(third);
    assert_eq!((sender.capacity(), receiver.len()), (1, 0));
}

#[test]
fn a_receive_that_is_cancelled_after_its_wake_loses_nothing() {
    let (sender, mut receiver) = channel(1);
    let waiting = Waiter::pending(receiver.recv());
    sender.try_send(7).unwrap();
    assert!(waiting.is_woken());
    drop(waiting);
    assert_eq!(receiver.try_recv(), Ok(7));
}

#[test]
fn closing_fails_the_senders_and_keeps_the_messages() {
    let (sender, mut receiver) = channel(2);
    (0..2).for_each(|n| sender.try_send(n).unwrap());
    let [given_room, in_line] = [2, 3].map(|n| Waiter::pending(sender.send(n)));
    let watcher = Waiter::pending(sender.closed());
    assert_eq!(receiver.try_recv(), Ok(0));

    receiver.close();
    assert_eq!(block_on(receiver.recv()), Some(1));
    assert_eq!(block_on(receiver.recv()), None);
    assert_eq!(given_room.finish(), Err(SendError(2)));
    assert_eq!(in_line.finish(), Err(SendError(3)));
    watcher.finish();
    assert_eq!(receiver.try_recv(), Err(TryRecvError::Disconnected));
    assert_eq!(sender.capacity(), 2);
}

#[test]
fn dropping_the_receiver_drops_its_messages() {
    let message = Rc::new(());
    let (sender, receiver) = channel(4);
    sender.try_send(Rc::clone(&message)).unwrap();
    drop(receiver);
    assert_eq!(Rc::strong_count(&message), 1);
    assert!(sender.is_closed());
}

#[test]
fn a_capacity_of_zero_is_refused() {
    assert!(panic_message(|| channel::<u8>(0)).contains("capacity of at least 1"));
}

#[test]
fn a_send_that_is_polled_again_panics_and_takes_no_room() {
    let (sender, _receiver) = channel(2);
    let mut send = Waiter::new(sender.send(1));
    assert!(send.poll().is_ready());
    assert!(panic_message(|| send.poll()).contains("after it ended"));
    assert_eq!(sender.capacity(), 1);
}

#[test]
fn closing_wakes_a_receive_that_was_pending() {
    let (_sender, receiver) = channel::<u8>(1);
    let receiver = RefCell::new(receiver);
    let waiting = Waiter::pending(poll_fn(|cx| receiver.borrow_mut().poll_recv(cx)));
    receiver.borrow_mut().close();
    assert_eq!(waiting.finish(), None);
}
