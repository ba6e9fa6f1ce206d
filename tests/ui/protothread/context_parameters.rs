//! What cannot be a context.

use coro_core::{async_fn, yield_now};

#[async_fn]
fn owned(#[context] name: String) {
    yield_now!();
    println!("{name}");
}

#[async_fn]
fn mutable(#[context] mut event: u8) {}

#[async_fn]
fn pattern(#[context] (kind, length): (u8, u8)) {}

#[async_fn]
fn opaque(#[context] out: &mut impl std::fmt::Write) {}

#[async_fn]
fn named<'a>(#[context] total: &'a mut u32) {}

#[async_fn(yields = u8)]
fn stream(#[context] event: u8) {}

#[async_fn]
fn held(#[context] sent: &mut Vec<u8>) {
    sent.push({
        yield_now!();
        1
    });
}

#[async_fn]
fn twice<'a>(text: &'a str, out: &mut &'a str, #[context] out: &mut &str) {
    *out = text;
}

#[coro_core::generator(yields = impl Copy)]
fn opaque_item(#[context] event: u8) {}

fn main() {}
