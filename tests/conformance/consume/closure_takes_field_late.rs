//! After the last suspension a closure takes one field of any type, or all of a pointer.

use super::{async_fn, await_task};
use crate::support::*;

struct Pair {
    left: Loud,
    right: Loud,
    count: u8,
}

fn pair() -> Pair {
    Pair { left: Loud("left"), right: Loud("right"), count: 1 }
}

#[async_fn]
fn by_move() -> Box<dyn Fn() -> u8> {
    let pair = pair();
    await_task!(later(&pair));
    Box::new(move || {
        pair.left.touch();
        pair.count
    })
}

#[async_fn]
fn by_use() -> u8 {
    let mut pair = pair();
    await_task!(later(&pair));
    let finish = || {
        pair.right.touch();
        pair.count += 1;
        drop(pair.left);
    };
    note("made", ());
    finish();
    pair.count
}

#[async_fn]
fn behind_pointer() {
    let shared = std::rc::Rc::new(pair());
    await_task!(later(&shared));
    let touch = move || shared.left.touch();
    drop(touch);
    note("after", ());
}

pub fn main() {
    run(async { (by_move().await)() });
    run(by_use());
    run(behind_pointer());
}
