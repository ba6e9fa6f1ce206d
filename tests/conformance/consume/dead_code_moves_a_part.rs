//! Dead code may name a part of a local that has moved.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
#[allow(unreachable_code)]
fn leave(is_early: bool, pair: (String, String)) {
    await_task!(later(&pair));
    let (first, _) = pair;
    if is_early {
        return;
        drop(pair.0);
    }
    println!("{first}");
}

pub fn main() {
    run(leave(true, ("a".to_owned(), "b".to_owned())));
    run(leave(false, ("a".to_owned(), "b".to_owned())));
}
