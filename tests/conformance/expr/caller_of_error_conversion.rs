//! A `#[track_caller]` conversion of an error gets the file and line of its `?`.

use std::num::ParseIntError;
use std::panic::Location;

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Debug)]
struct FailedAt(&'static str, u32);

impl From<ParseIntError> for FailedAt {
    #[track_caller]
    fn from(_: ParseIntError) -> Self {
        let caller = Location::caller();
        FailedAt(caller.file(), caller.line())
    }
}

#[async_fn]
fn area(width: &str, height: &str) -> Result<u32, FailedAt> {
    let width: u32 = width.parse()?;
    let height: u32 = await_task!(later(height.parse()))?;
    Ok(width * height)
}

pub fn main() {
    for (width, height) in [("wide", "2"), ("3", "tall"), ("3", "2")] {
        run(area(width, height));
    }
}
