use std::pin::Pin;
use std::task::{Context, Poll};

use coro_core::{run, spawn};

enum Countdown {
    Start { name: char, left: u32 },
    AfterYield { name: char, left: u32 },
    Finished,
}

impl Future for Countdown {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let (name, left) = match *self {
            Self::Start { name, left } => (name, left),
            Self::AfterYield { name, left } => (name, left - 1),
            Self::Finished => panic!("polled after it finished"),
        };
        // Both ways in lead here, to the head of the loop.
        if left > 0 {
            println!("{name}: {left}");
            *self = Self::AfterYield { name, left };
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        *self = Self::Finished;
        Poll::Ready(())
    }
}

fn main() {
    spawn(Countdown::Start { name: 'a', left: 3 });
    spawn(Countdown::Start { name: 'b', left: 2 });
    run();
}
