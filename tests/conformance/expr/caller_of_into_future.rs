//! A `#[track_caller]` `into_future` is called from the user's file.

use std::future::{IntoFuture, Ready, ready};
use std::panic::Location;

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct WhoAsks;

impl IntoFuture for WhoAsks {
    type Output = &'static str;
    type IntoFuture = Ready<&'static str>;

    #[track_caller]
    fn into_future(self) -> Self::IntoFuture {
        ready(Location::caller().file())
    }
}

#[async_fn]
fn ask() {
    yield_now!();
    let file = await_task!(WhoAsks);
    println!("awaited in {file}");
}

pub fn main() {
    run(ask());
}
