#![allow(non_fmt_panics)]

use std::cell::RefCell;
use std::fmt;
use std::future::Future;
use std::panic::{AssertUnwindSafe, catch_unwind};

use coro_core::{async_fn, block_on, yield_now};

type Log = RefCell<Vec<&'static str>>;

struct Logged<'a>(&'static str, &'a Log);

impl Drop for Logged<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

impl fmt::Display for Logged<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

#[async_fn]
fn machine(log: &Log) {
    let older = Logged("older", log);
    let _newer = Logged("newer", log);
    yield_now!();
    unreachable!(older)
}

async fn native(log: &Log) {
    let older = Logged("older", log);
    let _newer = Logged("newer", log);
    unreachable!(older)
}

fn drops(future: impl Future, log: &Log) -> Vec<&'static str> {
    assert!(catch_unwind(AssertUnwindSafe(|| block_on(future))).is_err());
    log.take()
}

fn main() {
    let log = Log::default();
    assert_eq!(drops(machine(&log), &log), drops(native(&log), &log));
}
