//! Fields of a parameter move to a `let` and into a `for`. What remains drops with the parameter.

use super::{async_fn, yield_now};
use crate::support::*;

struct Tour {
    permit: Loud,
    guide: String,
    stops: Vec<Loud>,
    days: u8,
}

#[async_fn]
fn travel(tour: Tour) -> u8 {
    let guide = tour.guide;
    for stop in tour.stops {
        yield_now!();
        stop.touch();
    }
    println!("thanks, {guide}");
    tour.days
}

pub fn main() {
    let guide = "Ines".to_owned();
    let stops = vec![Loud("lake"), Loud("ridge")];
    run(travel(Tour { permit: Loud("permit"), guide, stops, days: 4 }));
}
