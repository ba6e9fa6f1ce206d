//! The machine passes `(count.0)` and `this`, which these macros can tell from `count` and `self`.

use coro_core::async_fn;
use std::future::ready;

// Neither `src/*.rs` in a comment nor an export hides a definition.
macro_rules! saturating {
    ($name:ident += $amount:expr) => {
        $name = $name.saturating_add($amount)
    };
    ($other:expr) => {
        $other
    };
}

macro_rules! print_line {
    ($text:literal) => {
        println!("{}", $text)
    };
    ($($format:tt)*) => {
        println!($($format)*)
    };
}

pub(crate) use print_line;

// The next definition hides this one.
#[allow(unused_macros)]
macro_rules! describe {
    ($other:expr) => {
        "anything"
    };
}

macro_rules! describe {
    (self.$field:ident) => {
        "a field"
    };
    ($other:expr) => {
        "a value"
    };
}

macro_rules! set {
    ($name:ident = $value:expr) => {
        $name = $value
    };
}

#[async_fn]
async fn another_rule(mut count: u8) -> u8 {
    ready(&count).await;
    saturating!(count += 200);
    count
}

#[async_fn]
async fn no_rule(mut count: u8) -> u8 {
    ready(&count).await;
    set!(count = 200);
    count
}

#[derive(Debug)]
struct Meter {
    reading: u32,
}

impl Meter {
    #[async_fn]
    async fn report(&mut self) -> &'static str {
        ready(self.reading).await;
        print_line!("{self:?}");
        describe!(self.reading)
    }
}

fn main() {}
