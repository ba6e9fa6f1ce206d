//! A macro that is a block's tail borrows a local no earlier than it stands.

use super::{async_fn, await_task};
use crate::support::*;

macro_rules! run {
    ($call:expr) => {
        $call
    };
}

struct Job {
    pair: (String, u8),
}

#[async_fn]
fn assigned_late(is_wanted: bool, job: Job) -> String {
    let mut text = String::from("text");
    let target: &mut String;
    await_task!(later(()));
    if is_wanted {
        if let (name, 0) = job.pair {
            drop(name);
        }
        target = &mut text;
        run!(target.push('!'))
    }
    await_task!(later(()));
    text
}

#[async_fn]
fn after_the_last_suspension() {
    let mut lengths = Vec::new();
    let more = await_task!(later(1));
    run!(lengths.push(note("length", String::new().len() + more)))
}

pub fn main() {
    run(assigned_late(true, Job { pair: (String::new(), 1) }));
    run(after_the_last_suspension());
}
