//! The rewrites that the errors in `tests/ui/refused` advise, for moves and for macros.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

trait Stage: Sized {
    fn start(self) {}

    fn with(self, visit: impl FnOnce(u8) -> u8) -> u8 {
        visit(1)
    }
}

impl Stage for Loud {}

struct Job {
    socket: Loud,
    on_done: Box<dyn FnOnce()>,
}

macro_rules! bump {
    ($count:expr) => {
        $count += 1
    };
}

macro_rules! list {
    ($item:expr) => {
        vec![$item]
    };
}

macro_rules! saturating {
    ($name:ident += $amount:expr) => {
        $name = $name.saturating_add($amount)
    };
    ($other:expr) => {
        $other
    };
}

#[async_fn]
fn binds_all_fields(job: Job) {
    let Job { socket, on_done } = job;
    socket.start();
    on_done();
    yield_now!();
}

#[async_fn]
fn unwraps_a_field(pair: (Option<Loud>, Loud)) {
    pair.0.unwrap().start();
    yield_now!();
}

#[async_fn]
fn unboxes(boxed: Box<Loud>) {
    yield_now!();
    let value = {
        let boxed = boxed;
        *boxed
    };
    await_task!(later(value));
}

#[async_fn]
fn calls_as_functions(pair: (Loud, Loud), third: Loud, fourth: Loud) -> u8 {
    yield_now!();
    Stage::start(pair.0);
    Stage::start(pair.1);
    Stage::with(third, |one| one + 1) + fourth.with(|one: u8| one + 2)
}

#[async_fn]
fn adds_move(socket: Loud) {
    let close = move || socket.start();
    yield_now!();
    let outer = move || drop(close);
    outer();
}

#[async_fn]
fn rebinds_for_macros(name: Loud, mut count: u8) -> (usize, u8) {
    await_task!(later(&count));
    {
        let count = &mut count;
        bump!(*count);
    }
    let names = {
        let name = name;
        list![name]
    };
    yield_now!();
    (names.len(), count)
}

#[async_fn]
fn keeps_its_rule(mut count: u8) -> u8 {
    await_task!(later(&count));
    saturating!(count -= 1);
    macro_rules! grow {
        (count += $amount:expr) => {
            count += $amount
        };
    }
    grow!(count += 2);
    count = {
        let mut new = count;
        saturating!(new += 200);
        new
    };
    yield_now!();
    count
}

pub fn main() {
    sweep(|| keeps_its_rule(100));
    let on_done = || Box::new(|| println!("done"));
    sweep(|| binds_all_fields(Job { socket: Loud("socket"), on_done: on_done() }));
    sweep(|| unwraps_a_field((Some(Loud("first")), Loud("second"))));
    sweep(|| unboxes(Box::new(Loud("boxed"))));
    sweep(|| calls_as_functions((Loud("1"), Loud("2")), Loud("3"), Loud("4")));
    sweep(|| adds_move(Loud("socket")));
    sweep(|| rebinds_for_macros(Loud("name"), 1));
}
