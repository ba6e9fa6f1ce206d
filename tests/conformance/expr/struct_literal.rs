//! Fields are evaluated in written order, and the `..base` last.

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Debug, Default)]
struct Config {
    host: String,
    port: u16,
    retries: u8,
    verbose: bool,
}

#[async_fn]
fn load() -> Config {
    let host = String::from("example");
    Config {
        retries: note("retries", 3),
        host,
        port: await_task!(later(note("port", 80))),
        ..note("base", Config::default())
    }
}

pub fn main() {
    run(load());
}
