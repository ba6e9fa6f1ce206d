//! Two identical-looking calls differ: one `finish` borrows and the other consumes.

use super::{async_fn, yield_now};
use crate::support::*;

struct Borrows(Loud);

struct Consumes(Loud);

impl Borrows {
    fn finish(&self) {}
}

impl Consumes {
    fn finish(self) {}
}

#[async_fn]
fn both() {
    let a = Borrows(Loud("borrowed"));
    let b = Consumes(Loud("consumed"));
    a.finish();
    b.finish();
    yield_now!();
    println!("end");
}

pub fn main() {
    sweep(both);
}
