//! A consuming method is called on one branch only.

use super::{async_fn, yield_now};
use crate::support::*;

struct Transaction(Loud);

impl Transaction {
    fn commit(self) {
        println!("commit");
    }
}

#[async_fn]
fn work(ok: bool) {
    let transaction = Transaction(Loud("transaction"));
    yield_now!();
    if ok {
        transaction.commit();
    }
    yield_now!();
    println!("end");
}

pub fn main() {
    run(work(true));
    run(work(false));
}
