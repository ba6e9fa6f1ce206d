//! Guards that suspend read bindings from behind the reference that a getter returns.

use super::{async_fn, await_task};
use crate::support::*;

struct Thermostat {
    reading: Result<i32, String>,
}

impl Thermostat {
    fn reading(&self) -> &Result<i32, String> {
        &self.reading
    }
}

#[async_fn]
fn advise(reading: Result<i32, String>) -> String {
    let thermostat = Thermostat { reading };
    match thermostat.reading() {
        Ok(degrees) if await_task!(later(*degrees)) < 18 => format!("heat from {degrees}"),
        Err(fault) if await_task!(later(fault.len())) > 0 => fault.to_uppercase(),
        _ => "idle".to_owned(),
    }
}

pub fn main() {
    for reading in [Ok(11), Ok(23), Err("no probe".to_owned())] {
        run(advise(reading));
    }
}
