//! `?` ends a generator with its result, and converts the error.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(yields = u8)]
fn parse(texts: [&str; 2]) -> Result<u8, Box<dyn std::error::Error>> {
    let _local = Loud("local");
    let mut total = 0;
    for text in texts {
        let _round = Loud("round");
        yield_value!(text.parse::<u8>()?);
        total += 1;
    }
    Ok(total)
}

pub fn main() {
    resume_all(parse(["1", "2"]));
    resume_all(parse(["1", "x"]));
}
