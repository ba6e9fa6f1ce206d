//! A `return` inside a macro says what an `impl Trait` result is, and a `?` works under a `Poll`.

use std::fmt::Debug;
use std::task::Poll;

use super::{async_fn, yield_now};
use crate::support::*;

trait Ones: Sized {
    /// For a known type of number, the inherent method comes first.
    fn count_ones(self) -> &'static str {
        "the trait's"
    }
}

impl Ones for u8 {}
impl Ones for i32 {}

macro_rules! fail {
    () => {
        return Err(0u8)
    };
}

fn error<E>(error: E, _: ()) -> Result<(), E> {
    Err(error)
}

#[async_fn]
fn opaque(fails: bool) -> impl Debug {
    let (number, _borrowed) = (7, &String::new());
    yield_now!();
    if fails {
        fail!()
    }
    Ok::<(), u8>(())?;
    error(number, println!("{}", number.count_ones()))
}

#[async_fn]
fn polled(result: Result<bool, u8>) -> Poll<Result<(), u8>> {
    let _borrowed = &String::new();
    yield_now!();
    if result? { Poll::Ready(Ok(())) } else { Poll::Pending }
}

pub fn main() {
    run(opaque(false));
    run(opaque(true));
    for result in [Ok(true), Ok(false), Err(1)] {
        run(polled(result));
    }
}
