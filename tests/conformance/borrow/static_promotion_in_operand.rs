//! A borrowed tuple of constants in an awaited call is promoted, so the result outlives the future.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

const BAUD: u32 = 9600;

#[async_fn]
fn configure(settings: &'static (u32, [u8; 2])) -> &'static [u8] {
    yield_now!();
    println!("{} baud", settings.0);
    &settings.1
}

#[async_fn]
fn open() -> &'static [u8] {
    await_task!(configure(&(BAUD, [8, 1])))
}

pub fn main() {
    run(open());
}
