//! A temporary whose type has no values must not hide the rest of the function from rustc.
//! Native error: future cannot be sent

use coro_core::{async_fn, await_task, yield_now};
use std::convert::Infallible;
use std::rc::Rc;

fn impossible() -> Infallible {
    panic!()
}

fn measure(_: &Infallible, count: u8) -> (u8, u8) {
    (0, count)
}

#[async_fn]
fn share() {
    let (_, _count) = 'chosen: {
        if std::env::args().count() > 0 {
            break 'chosen (0, 0);
        }
        measure(&impossible(), await_task!(async { 1 }))
    };
    let shared = Rc::new(0);
    yield_now!();
    drop(shared);
}

fn main() {
    let _: &dyn Send = &share();
}
