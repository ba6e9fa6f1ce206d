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

struct Sink<'a> {
    count: usize,
    out: &'a mut Vec<u8>,
}

/// The field is only reborrowed, and nothing says that `sink` is a reference.
#[async_fn]
fn behind_a_reference(sinks: &mut [Sink<'_>]) {
    for sink in sinks {
        yield_now!();
        Vec::push(sink.out, 1);
        show!(sink.count);
    }
}

#[async_fn]
fn before_a_use_of_the_whole(mut sink: Sink<'_>) -> Sink<'_> {
    yield_now!();
    Vec::push(sink.out, 2);
    show!(sink.count);
    sink.count = 1;
    sink
}

#[async_fn]
fn behind_a_box(sink: Box<Sink<'_>>) {
    yield_now!();
    Vec::push(sink.out, 3);
    show!(sink.count);
}

#[async_fn]
fn under_impl_trait(job: Job) -> impl std::fmt::Debug {
    await_task!(later(&job));
    show!(job.id);
    job.name
}

pub fn main() {
    let mut out = Vec::new();
    run(behind_a_reference(&mut [Sink { count: 0, out: &mut out }]));
    run(async { before_a_use_of_the_whole(Sink { count: 0, out: &mut out }).await.out.clone() });
    run(behind_a_box(Box::new(Sink { count: 0, out: &mut out })));
    let job = || Job { id: 1, name: "job".into(), socket: Loud("socket"), log: Loud("log") };
    sweep(|| before_a_suspension(job()));
    sweep(|| after_the_last(job(), true));
    sweep(|| after_the_last(job(), false));
    sweep(|| by_a_method(job()));
    sweep(|| under_impl_trait(job()));
}
