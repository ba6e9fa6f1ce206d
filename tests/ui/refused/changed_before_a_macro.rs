//! The machine borrows a local for a macro where the statement starts, so the macro would read through a stale reference.

use coro_core::{async_fn, yield_now};

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

#[async_fn]
async fn in_the_statement() -> usize {
    let mut list = vec![1];
    std::future::ready(&list).await;
    list.pop().unwrap_or(0) + same!(list.len())
}

#[async_fn]
async fn through_a_borrow_of_another_field() {
    let mut pair = (1, 2);
    let first = &mut pair.0;
    yield_now!();
    *first += same!(pair.1);
}

#[async_fn]
async fn by_an_assignment() -> (usize, (), usize) {
    let mut count = 1;
    std::future::ready(&count).await;
    (0, count += 1, same!(count))
}

#[async_fn]
async fn by_the_right_side_which_runs_first(totals: &mut [usize]) {
    let mut list = vec![1];
    std::future::ready(&list).await;
    totals[same!(list.len())] += list.pop().unwrap_or(0);
}

fn main() {}
