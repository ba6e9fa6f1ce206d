//! A borrowed local keeps its address from one suspension to the next.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn stay(param: u32) {
    let local = [7u8; 16];
    let before = (&raw const local as usize, &raw const param as usize);
    for round in 0..2 {
        let padding = [round; 32];
        yield_now!();
        let now = (&raw const local as usize, &raw const param as usize);
        println!("same: {} {}", before == now, padding[0]);
    }
}

pub fn main() {
    run(stay(1));
}
