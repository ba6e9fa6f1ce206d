//! A glob in an inner block is harmless unless it has the name of a local.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

enum Signal {
    Go,
    Stop,
}

#[async_fn]
fn obey(signal: Signal, driver: Loud) {
    yield_now!();
    {
        use Signal::*;
        match signal {
            Go => await_task!(later(&driver)).touch(),
            Stop => std::println!("{} stops", driver.name()),
        }
    }
}

pub fn main() {
    run(obey(Signal::Go, Loud("first")));
    run(obey(Signal::Stop, Loud("second")));
}
