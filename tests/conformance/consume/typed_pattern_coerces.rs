//! A pattern's type may coerce a kept local, which changes what it binds.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn first(pair: &mut (Vec<u8>, u8)) -> u8 {
    let unique = note("unique", pair);
    yield_now!();
    let (bytes, _): &(Vec<u8>, u8) = unique;
    yield_now!();
    println!("{}", std::any::type_name_of_val(&bytes));
    bytes[0]
}

pub fn main() {
    run(first(&mut (vec![4], 5)));
}
