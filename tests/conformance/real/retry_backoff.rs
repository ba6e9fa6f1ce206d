//! A generic retry loop backs off between attempts and gives up on fatal errors.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::cell::Cell;

#[derive(Debug)]
enum Failure {
    Busy,
    Fatal(&'static str),
    GaveUp { attempts: u32 },
}

#[async_fn]
fn sleep(clock: &Cell<u32>, ticks: u32) {
    let deadline = clock.get() + ticks;
    while clock.get() < deadline {
        yield_now!();
        clock.set(clock.get() + 1);
    }
}

#[async_fn]
fn retry<T, F, Fut>(clock: &Cell<u32>, limit: u32, mut operation: F) -> Result<T, Failure>
where
    F: FnMut(u32) -> Fut,
    Fut: Future<Output = Result<T, Failure>>,
{
    let mut delay = 1;
    for attempt in 1..=limit {
        match await_task!(operation(attempt)) {
            Ok(value) => return Ok(value),
            Err(Failure::Busy) if attempt < limit => {
                println!("attempt {attempt} busy at {}, waiting {delay}", clock.get());
                await_task!(sleep(clock, delay));
                delay = (delay * 2).min(3);
            }
            Err(Failure::Busy) => {}
            Err(other) => return Err(other),
        }
    }
    Err(Failure::GaveUp { attempts: limit })
}

#[async_fn]
fn connect(host: &str, attempt: u32) -> Result<String, Failure> {
    let _socket = Loud("socket");
    yield_now!();
    match (host, attempt) {
        ("", _) => Err(Failure::Fatal("no host")),
        (_, 1..=2) => Err(Failure::Busy),
        _ => Ok(format!("connected to {host}")),
    }
}

pub fn main() {
    let clock = Cell::new(0);
    run(retry(&clock, 5, |attempt| connect("db", attempt)));
    run(retry(&clock, 2, |attempt| connect("db", attempt)));
    run(retry(&clock, 5, |attempt| connect("", attempt)));
}
