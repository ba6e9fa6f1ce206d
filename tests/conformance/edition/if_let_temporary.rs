//! The temporary of an `if let` drops before `else` in edition 2024, and after it in 2021.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn look_up(key: &'static str) {
    if let Some(rest) = Loud(key).name().strip_prefix('#') {
        yield_now!();
        println!("tag {rest}");
    } else if let Ok(number) = await_task!(later(Loud("second").name())).parse::<u8>() {
        println!("number {number}");
    } else {
        yield_now!();
        println!("neither");
    }
    if let 0 = Loud("plain").name().len() {
        println!("empty");
    } else {
        println!("an else that does not suspend");
    }
    yield_now!();
}

pub fn main() {
    run(look_up("#red"));
    run(look_up("red"));
}
