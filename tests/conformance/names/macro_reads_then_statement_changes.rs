//! A statement may change a local after its macro has read it.

use super::{async_fn, await_task};
use crate::support::*;

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

struct Totals {
    sum: usize,
    step: usize,
}

#[async_fn]
fn changes_afterwards() -> (Vec<usize>, usize) {
    let (mut list, mut totals) = (vec![1], Totals { sum: 0, step: 2 });
    await_task!(later((list.as_slice(), &totals.sum)));
    list.push(same!(list.len()) + same!(list[0]));
    totals.sum += totals.step * same!(totals.step);
    totals = Totals { sum: same!(totals.sum), step: 0 };
    let (length, last) = (same!(list.len()), list.pop());
    println!("{length} {last:?} {}", list.len() + same!(list.len()));
    list.truncate(list.len() * same!(list[0]));
    match list.len() + same!(list[0]) {
        2 => list.push(3),
        _ => list.clear(),
    }
    (list, totals.sum)
}

#[async_fn]
fn changes_before_the_last_suspension(stops: bool) -> usize {
    let mut list = vec![1];
    list.push(2);
    await_task!(later(&list));
    let extra = list.len();
    if stops {
        list.clear();
        return await_task!(later(&list)).len();
    }
    same!(list.len() + extra)
}

pub fn main() {
    run(changes_afterwards());
    run(changes_before_the_last_suspension(false));
    run(changes_before_the_last_suspension(true));
}
