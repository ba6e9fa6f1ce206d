use std::pin::pin;
use std::task::{Context, Waker};

use coro_core::{Resumable, async_fn, yield_now};

#[async_fn]
fn countdown(name: char, mut left: u32) {
    while left > 0 {
        println!("{name}: {left}");
        yield_now!();
        left -= 1;
    }
    println!("{name}: ignition");
    yield_now!();
    println!("{name}: lift-off");
}

fn main() {
    let mut machine = pin!(countdown('a', 2));
    let mut cx = Context::from_waker(Waker::noop());
    println!("  [{}]", machine.resume_point().state);
    while machine.as_mut().poll(&mut cx).is_pending() {
        println!("  [{}]", machine.resume_point().state);
    }
    println!("  [{}]", machine.resume_point().state);
}
