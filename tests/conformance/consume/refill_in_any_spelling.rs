//! A moved field gets its new value in the statement of the suspension, in parentheses, or by a raw name.

use super::{async_fn, await_task};
use crate::support::*;

struct Log {
    last: Loud,
    first: Loud,
}
impl Log {
    fn write(&self, line: &str) {
        println!("{line}");
    }
}

fn newer(_count: u8, _old: Loud) -> Loud {
    Loud("newer")
}

#[async_fn]
#[allow(unused_parens)]
#[rustfmt::skip]
fn rotate(mut log: Log) -> Log {
    log.last = newer(await_task!(later(1)), log.last);
    drop(log.r#first);
    (log.first) = Loud("fresh");
    log
}

#[async_fn]
fn borrows_field(logs: (Log, u8)) {
    await_task!(later(&logs));
    logs.0.write(&format!("{}", logs.1));
}

fn log() -> Log {
    Log { last: Loud("last"), first: Loud("first") }
}

pub fn main() {
    run(async { rotate(log()).await.last });
    run(borrows_field((log(), 1)));
}
