//! A `let` may keep a value on the stack although it binds no name. That drops before the kept locals.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Reader<'a>(&'a Loud);

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        self.0.touch();
    }
}

#[allow(non_camel_case_types)]
struct wrap<T>(#[allow(dead_code)] T);

#[async_fn]
fn extended_by_a_range() {
    {
        let read = Loud("read");
        let _ = ..&Reader(&read);
        yield_now!();
        let _ = ..&Reader(&read);
    }
    note("after the block", ());
}

#[async_fn]
fn extended_by_a_constructor_in_lower_case() {
    {
        let read = Loud("read");
        await_task!(later(()));
        let _ = wrap(&Reader(&read));
    }
    note("after the block", ());
}

pub fn main() {
    run(extended_by_a_range());
    run(extended_by_a_constructor_in_lower_case());
}
