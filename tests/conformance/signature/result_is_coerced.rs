//! Each way out coerces its value to the return type.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

use std::error::Error;
use std::fmt::Debug;

#[async_fn]
fn describe(kind: u8) -> Result<Box<dyn Debug>, Box<dyn Error>> {
    await_task!(later(&kind));
    match kind {
        0 => return Err(Box::new(std::fmt::Error)),
        1 => Ok(Box::new(1)),
        _ => Ok(Box::new("many")),
    }
}

#[async_fn]
fn text(owned: &String) -> &str {
    let _guard = Loud("guard");
    yield_now!();
    owned
}

pub fn main() {
    (0..3).for_each(|kind| run(describe(kind)));
    run(text(&"text".to_owned()));
}
