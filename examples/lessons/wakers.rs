use std::cell::Cell;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use coro_core::{async_fn, await_task};

#[async_fn]
fn greet(mailbox: &Mailbox) -> String {
    println!("greet starts");
    let name = await_task!(mailbox);
    format!("hello, {name}")
}

/// A leaf: it waits for something that is not a future.
#[derive(Default)]
struct Mailbox {
    letter: Cell<Option<&'static str>>,
    waiter: Cell<Option<Waker>>,
}

impl Future for &Mailbox {
    type Output = &'static str;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        if let Some(letter) = self.letter.take() {
            return Poll::Ready(letter);
        }
        self.waiter.set(Some(cx.waker().clone()));
        Poll::Pending
    }
}

impl Mailbox {
    fn put(&self, letter: &'static str) {
        println!("put {letter}");
        self.letter.set(Some(letter));
        if let Some(waker) = self.waiter.take() {
            waker.wake();
        }
    }
}

/// A scheduler's waker would queue the task. This one only says so.
struct Bell;

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        println!("wake");
    }
}

fn main() {
    let mailbox = Mailbox::default();
    let waker = Waker::from(Arc::new(Bell));
    let mut task = pin!(greet(&mailbox));
    let mut poll = || println!("{:?}", task.as_mut().poll(&mut Context::from_waker(&waker)));
    poll();
    poll();
    mailbox.put("Ferris");
    poll();
}
