//! Only the bounds of the result say that `view` borrows `text`.
//! Native error: E0505

use coro_core::{async_fn, yield_now};

trait View {
    type Of<'a>: std::fmt::Debug;

    fn of(self, text: &str) -> Self::Of<'_>;
}

impl View for i32 {
    type Of<'a> = ();

    fn of(self, _: &str) {}
}

impl View for u8 {
    type Of<'a> = &'a str;

    fn of(self, text: &str) -> &str {
        text
    }
}

#[async_fn]
fn numbers(text: String) -> impl Iterator<Item = u8> {
    let one = 1;
    let view = View::of(one, &text);
    yield_now!();
    drop(text);
    println!("{view:?}");
    std::iter::once(one).inspect(|_| {})
}

fn main() {}
