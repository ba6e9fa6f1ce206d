//! An unknown macro hides `return Err(..)`, before, between and after suspensions. Locals drop in
//! order.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

macro_rules! checked {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(stage) => return Err(Loud(stage)),
        }
    };
}

fn attempt(stage: &'static str, failing: &str) -> Result<usize, &'static str> {
    if stage == failing { Err(stage) } else { Ok(stage.len()) }
}

#[async_fn]
fn launch(_pad: Loud, failing: &str) -> Result<usize, Loud> {
    let crew = Loud("crew");
    let mut score = checked!(attempt("fuel", failing));
    for stage in ["ignite", "climb"] {
        let _booster = Loud("booster");
        await_task!(later(&crew)).touch();
        let _flame = Loud("flame");
        score += checked!(attempt(stage, failing));
    }
    let _capsule = Loud("capsule");
    yield_now!();
    Ok(score + checked!(attempt("orbit", failing)))
}

pub fn main() {
    for failing in ["fuel", "ignite", "climb", "orbit", "nothing"] {
        run(launch(Loud("pad"), failing));
    }
}
