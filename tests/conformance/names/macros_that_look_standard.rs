//! The module's `line!` makes a value with a destructor, and its `debug_todo!` returns.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

macro_rules! line {
    ($name:literal) => {
        Loud($name)
    };
}

macro_rules! debug_todo {
    ($what:literal) => {
        println!("still to do: {}", $what)
    };
}

#[async_fn]
fn sketch(layers: u8) -> u8 {
    let _horizon = line!("horizon");
    for _ in 0..layers {
        yield_now!();
        debug_todo!("shading");
    }
    await_task!(later(layers))
}

pub fn main() {
    run(sketch(2));
}
