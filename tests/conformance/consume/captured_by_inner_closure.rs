//! A `move` closure owns a local that only a closure inside it mentions.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn screen(lengths: [usize; 3]) -> Option<usize> {
    let password = Loud("sesame");
    let search = move || lengths.into_iter().position(|n| n == password.name().len());
    yield_now!();
    let found = search();
    drop(search);
    await_task!(later(found))
}

pub fn main() {
    run(screen([2, 6, 9]));
}
