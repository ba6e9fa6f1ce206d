//! A field moves out of a local, and a macro then names another field.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Job {
    id: u32,
    name: String,
    socket: Loud,
    log: Loud,
}

trait HangUp: Sized {
    fn hang_up(self) {}
}

impl HangUp for Loud {}

macro_rules! show {
    ($value:expr) => {
        println!("{:?}", $value)
    };
}

#[async_fn]
fn before_a_suspension(job: Job) {
    await_task!(later(job.name));
    show!(job.id);
    yield_now!();
}

#[async_fn]
fn after_the_last(job: Job, is_closed: bool) {
    yield_now!();
    if is_closed {
        drop(job.socket);
    }
    show!(job.log.name());
}

#[async_fn]
fn by_a_method(job: Job) {
    yield_now!();
    job.socket.hang_up();
    show!((job.id, job.name.len()));
}

pub fn main() {
    let job = || Job { id: 1, name: "job".into(), socket: Loud("socket"), log: Loud("log") };
    sweep(|| before_a_suspension(job()));
    sweep(|| after_the_last(job(), true));
    sweep(|| after_the_last(job(), false));
    sweep(|| by_a_method(job()));
}
