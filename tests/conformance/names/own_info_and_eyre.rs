//! The crate's own `info!` and `eyre!` see their arguments as they were written.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

macro_rules! info {
    ($name:ident) => {
        println!("the name {} holds {:?}", stringify!($name), $name)
    };
    ($value:expr) => {
        println!("some value: {:?}", $value)
    };
}

macro_rules! eyre {
    ($error:expr) => {
        return Err((stringify!($error), $error))
    };
}

#[async_fn]
fn report(status: String) -> Result<(), (&'static str, Loud)> {
    await_task!(later(&status));
    info!(status);
    let reason = Loud("reason");
    yield_now!();
    eyre!(reason);
}

pub fn main() {
    run(report("late".to_owned()));
}
