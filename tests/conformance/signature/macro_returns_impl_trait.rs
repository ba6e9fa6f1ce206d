//! The lowered twin expands `fail!` twice, and the second time rustc infers `number` to be a `u8`. If the step did not
//! expand it twice too, it would take `number` for an `i32`, and `kept` would borrow `text`.

use super::{async_fn, await_task};
use crate::support::*;

/// A number that has no type yet gets this method, and not its own.
trait Ones: Sized {
    fn leading_ones(self) -> bool {
        true
    }
}

impl Ones for u8 {}
impl Ones for i32 {}

trait Lend<'a, 'b> {
    fn lend(self, text: &'a str) -> &'b str;
}

impl<'a> Lend<'a, 'a> for (bool, i32) {
    fn lend(self, text: &'a str) -> &'a str {
        text
    }
}

impl<'b> Lend<'_, 'b> for (bool, u8) {
    fn lend(self, _: &str) -> &'b str {
        "static"
    }
}

impl<'b, N> Lend<'_, 'b> for (u32, N) {
    fn lend(self, _: &str) -> &'b str {
        "static"
    }
}

trait Decides<N> {}
impl<N> Decides<N> for bool {}
impl Decides<u8> for u32 {}

fn error<A, B: Decides<N>, N>(_: A, _: B) -> (A, N) {
    unreachable!()
}

macro_rules! fail {
    () => {
        if false {
            let first = 7;
            if false {
                return Err((first, 0));
            }
            let ones = first.leading_ones();
            return Err(error(0_u8, ones));
        }
    };
}

#[async_fn]
fn keeps(fails: bool) -> Result<(), impl Sized> {
    let (other, number) = (7, 7);
    if fails {
        return Err((0, number));
    }
    {
        fail!();
    }
    match fails {
        true => {
            await_task!(later(()));
            let _: u8 = other;
        }
        false => {
            let text = String::from("some text on the heap");
            let kept = Lend::lend((other.leading_ones(), number), &text);
            drop(text);
            await_task!(later(()));
            println!("{kept}");
        }
    }
    Ok(())
}

pub fn main() {
    run(async { keeps(false).await.is_ok() });
}
