//! Methods named like `Vec`'s return futures that borrow a local, and are passed to a combinator.

use super::{async_fn, await_task};
use crate::support::*;

struct Spool(Vec<&'static str>);

impl Spool {
    async fn len(&self) -> usize {
        later(()).await;
        self.0.len()
    }

    async fn pop(&mut self) -> Option<&'static str> {
        later(()).await;
        self.0.pop()
    }
}

async fn traced<T>(label: &str, job: impl Future<Output = T>) -> T {
    note(label, job.await)
}

#[async_fn]
fn print_one() -> (Option<&'static str>, usize) {
    let mut spool = Spool(vec!["memo", "poster"]);
    let page = await_task!(traced("pop", spool.pop()));
    (page, await_task!(traced("len", spool.len())))
}

pub fn main() {
    run(print_one());
}
