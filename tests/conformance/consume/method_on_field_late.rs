//! After the last suspension a method consumes a field, borrows one, or does so on one branch.

use super::{async_fn, await_task};
use crate::support::*;

struct Stream(Loud);
impl Stream {
    fn finish(self, _trailer: Loud, reason: &str) -> usize {
        reason.len()
    }
    fn label(&self) -> &str {
        self.0.name()
    }
    fn reopen(&mut self) {
        self.0 = Loud("reopened");
    }
}
struct Pipes {
    input: Stream,
    output: Stream,
    errors: Stream,
}
fn pipes() -> Pipes {
    Pipes {
        input: Stream(Loud("input")),
        output: Stream(Loud("output")),
        errors: Stream(Loud("errors")),
    }
}

#[async_fn]
fn close() -> usize {
    let mut pipes = pipes();
    await_task!(later(&pipes.input));
    let (trailer, reason) = (Loud("trailer"), String::from("done"));
    let label = pipes.errors.label();
    pipes.input.reopen();
    let length = pipes.output.finish(trailer, &reason);
    note(label, length)
}

#[async_fn]
fn close_one(is_input: bool) -> usize {
    let pipes = pipes();
    await_task!(later(&pipes.input));
    let _newer = Loud("newer");
    let length = if is_input {
        pipes.input.finish(Loud("a"), "in")
    } else {
        pipes.output.finish(Loud("b"), "out")
    };
    note("closed", length)
}

pub fn main() {
    run(close());
    run(close_one(true));
    run(close_one(false));
}
