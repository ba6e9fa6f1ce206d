//! A macro sees `local.field` as it was written, in a closure too, and beside an assignment to the local.

use super::{async_fn, yield_now};
use crate::support::*;

macro_rules! describe {
    ($owner:ident . $field:ident) => {
        format!("the field {}", $owner.$field)
    };
    ($other:expr) => {
        format!("the value {:?}", $other)
    };
}

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

struct Pet {
    name: String,
}

#[async_fn]
fn introduce(pet: Pet, mut tricks: Vec<u32>) -> Vec<u32> {
    yield_now!();
    let line = || describe!(pet.name);
    println!("{}", line());
    if let Some(last) = same!(tricks.pop()) {
        tricks = vec![last];
    }
    tricks
}

pub fn main() {
    run(introduce(Pet { name: "Rex".to_owned() }, vec![1, 2]));
}
