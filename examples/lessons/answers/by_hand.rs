use std::pin::Pin;
use std::task::{Context, Poll};

use coro_core::{run, spawn};

enum Countdown {
    Start { name: char, left: u32 },
    AfterYield { name: char, left: u32 },
    BeforeLiftOff { name: char },
    Finished,
}

impl Future for Countdown {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let (name, left) = match *self {
            Self::Start { name, left } => (name, left),
            Self::AfterYield { name, left } => (name, left - 1),
            Self::BeforeLiftOff { name } => {
                println!("{name}: lift-off");
                *self = Self::Finished;
                return Poll::Ready(());
            }
            Self::Finished => panic!("polled after it finished"),
        };
        if left > 0 {
            println!("{name}: {left}");
            *self = Self::AfterYield { name, left };
        } else {
            println!("{name}: ignition");
            *self = Self::BeforeLiftOff { name };
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    }
}

fn main() {
    spawn(Countdown::Start { name: 'a', left: 3 });
    spawn(Countdown::Start { name: 'b', left: 2 });
    run();
}
