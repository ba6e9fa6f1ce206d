//! The machine asks whether a type is `Copy` or `Deref`. If rustc learned from that question that `number` is a `u8`,
//! only the machine would borrow `text`, and nothing would refuse these functions.

use coro_core::{async_fn, yield_now};

trait Pick {
    type Picked<'a>: std::fmt::Debug;

    fn pick(self, text: &str) -> Self::Picked<'_>;
}

impl Pick for u8 {
    type Picked<'a> = &'a str;

    fn pick(self, text: &str) -> &str {
        text
    }
}

impl Pick for i32 {
    type Picked<'a> = ();

    fn pick(self, _: &str) {}
}

#[derive(Clone)]
struct Wrap<T>(T);

impl Copy for Wrap<u8> {}

struct Guard<T>(T, (String, u8));

impl std::ops::Deref for Guard<u8> {
    type Target = u8;

    fn deref(&self) -> &u8 {
        &self.0
    }
}

#[async_fn]
async fn by_a_part() {
    let (number, text) = (7, String::new());
    let pair = (Wrap(number), 0);
    let _part = pair.0;
    let kept = Pick::pick(number, &text);
    drop(text);
    yield_now!();
    println!("{kept:?}");
}

#[async_fn]
async fn by_a_late_part() {
    let (number, text) = (7, String::new());
    let (pair, _borrowed) = ((Wrap(number), 0), &text);
    yield_now!();
    let _part = pair.0;
    let kept = Pick::pick(number, &text);
    drop(text);
    println!("{kept:?}");
}

#[async_fn]
async fn by_a_closure() {
    let (number, text) = (7, String::new());
    let wrapped = Wrap(number);
    let _closure = || drop(wrapped);
    let kept = Pick::pick(number, &text);
    drop(text);
    yield_now!();
    println!("{kept:?}");
}

#[async_fn]
async fn by_a_pattern() {
    let (number, text) = (7, String::new());
    let guard = Guard(number, (String::new(), 0));
    let (_name, _) = guard.1;
    let kept = Pick::pick(number, &text);
    drop(text);
    yield_now!();
    println!("{kept:?}");
}

fn main() {}
