use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use coro_core::{async_fn, await_task};

use crate::wakers::{Bell, Mailbox};

struct Pause {
    has_paused: bool,
}

impl Future for Pause {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if self.has_paused {
            return Poll::Ready(());
        }
        self.has_paused = true;
        cx.waker().wake_by_ref();
        Poll::Pending
    }
}

#[async_fn]
fn greet(mailbox: &Mailbox) -> String {
    println!("greet starts");
    await_task!(Pause { has_paused: false });
    let name = await_task!(mailbox);
    format!("hello, {name}")
}

pub fn main() {
    let mailbox = Mailbox::default();
    let waker = Waker::from(Arc::new(Bell));
    let mut task = pin!(greet(&mailbox));
    let mut poll = || println!("{:?}", task.as_mut().poll(&mut Context::from_waker(&waker)));
    poll();
    poll();
    mailbox.put("Ferris");
    poll();
}
