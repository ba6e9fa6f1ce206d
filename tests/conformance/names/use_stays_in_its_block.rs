//! A `use` in a block that suspends reaches all of that block, its items too, and nothing else.

use super::{async_fn, yield_now};
use crate::support::*;

mod metric {
    pub fn unit() -> &'static str {
        "metre"
    }
}

fn unit() -> &'static str {
    "foot"
}

#[async_fn]
fn around() {
    println!("{}", unit());
    {
        println!("{}", unit());
        yield_now!();
        use metric::unit;
        println!("{}", unit());
    }
    println!("{}", unit());
}

#[async_fn]
fn in_an_item() {
    {
        use metric::unit;
        fn label() -> String {
            format!("per {}", unit())
        }
        yield_now!();
        println!("{}", label());
    }
}

pub fn main() {
    run(around());
    run(in_an_item());
}
