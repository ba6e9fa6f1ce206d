//! What an `if let` guard binds drops at the end of its arm, after a suspension.

use super::{async_fn, yield_now};
use crate::support::*;

fn reserve(seat: u32) -> Option<Loud> {
    (seat % 2 == 0).then(|| Loud("reservation"))
}

#[async_fn]
fn book(is_open: bool, seat: u32) {
    match is_open {
        true if let Some(reservation) = reserve(seat) => {
            let _receipt = Loud("receipt");
            yield_now!();
            println!("seat {seat}");
        }
        _ => println!("no seat"),
    }
    println!("booked");
}

pub fn main() {
    run(book(true, 4));
    run(book(true, 5));
}
