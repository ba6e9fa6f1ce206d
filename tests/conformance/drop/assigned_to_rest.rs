//! `(..) = value` is a pattern, which moves nothing and drops a temporary with its statement.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Reader<'a>(&'a Loud);

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        self.0.touch();
    }
}

#[async_fn]
fn ignore() {
    let kept = (Loud("kept"), 1);
    (..) = kept;
    {
        let read = Loud("read");
        (..) = await_task!(later((Reader(&read), 1)));
    }
    note("after the block", ());
    yield_now!();
}

pub fn main() {
    run(ignore());
}
