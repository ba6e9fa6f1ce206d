//! A machine by value would evaluate or drop these in another order than Rust does.

use coro_core::async_fn;
use std::future::ready;
use std::ops::AddAssign;

#[async_fn(unpin)]
async fn by_an_assignment(mut count: u8) -> u8 {
    count.max({
        count = 6;
        ready(0).await
    })
}

#[async_fn(unpin)]
async fn by_a_method(mut count: u8) -> u8 {
    count.max({
        count.add_assign(6);
        ready(0).await
    })
}

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

struct Locked {
    guard: Guard,
    count: u8,
}

fn lock() -> Locked {
    Locked { guard: Guard, count: 0 }
}

/// Natively the old guard lives to the end of the statement.
#[async_fn(unpin)]
async fn by_a_base() {
    let _both = (Locked { guard: Guard, ..lock() }, ready(()).await);
}

/// Natively the text goes to the old string.
#[async_fn(unpin)]
async fn by_an_overloaded_operator<'a>(mut text: &'a mut String, next: &'a mut String) {
    *text += {
        text = next;
        ready("x").await
    };
}

impl Guard {
    fn finish(self, _: u8) {}
}

/// Natively a cancellation drops `older` first, since it has moved.
#[async_fn(unpin)]
async fn by_a_call_that_consumes(older: Guard, _newer: Guard) {
    older.finish(ready(0).await);
}

/// This `let` binds nothing, so natively the guard drops at once.
#[async_fn(unpin)]
async fn by_a_constructor_in_lower_case() {
    let held = Guard;
    ready(()).await;
}

use Guard as held;

fn main() {}
