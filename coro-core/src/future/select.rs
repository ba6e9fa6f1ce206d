//! Waiting for the first. The others are cancelled by being dropped.

use core::task::Poll;

use futures_util::future::{Either, FutureExt};

use super::coop;
use super::list::{Branches, End, branch, poll_with, rotated};

/// Waits for whichever future finishes first. If both are ready, `first` wins.
///
/// ```
/// # #[cfg(feature = "std")] {
/// use std::future::{pending, ready};
///
/// assert_eq!(coro_core::block_on(coro_core::future::race(pending(), ready(2))), 2);
/// # }
/// ```
///
/// # Cancellation
///
/// The loser is dropped with the race, and loses whatever its own cancellation loses.
pub fn race<T>(
    first: impl IntoFuture<Output = T>,
    second: impl IntoFuture<Output = T>,
) -> impl Future<Output = T> {
    let both = branch(true, first, |_| true, branch(true, second, |_| true, End));
    select(true, both).map(|winner| match winner.expect("neither branch is disabled") {
        Either::Left(output) | Either::Right(Either::Left(output)) => output,
    })
}

/// Waits for a winner. `None` if every branch is disabled.
pub fn select<List: Branches>(
    is_biased: bool,
    branches: List,
) -> impl Future<Output = Option<List::Output>> {
    let (mut first, mut retries) = (0, 0);
    poll_with(branches, move |mut branches, cx| {
        if !is_biased && List::COUNT > 1 {
            first = coop::random_below(List::COUNT);
        }
        let mut outcome = Poll::Ready(None);
        for index in rotated(first, List::COUNT) {
            match coop::detect_yield(cx, |cx| branches.as_mut().poll_one(index, cx)) {
                Some(Poll::Ready(None)) => {}
                Some(Poll::Pending) => outcome = Poll::Pending,
                Some(winner) => return winner,
                // The branch may be ready, so no later one is to win before the next poll. But one
                // that yields time after time must not starve them.
                None => {
                    retries += 1;
                    if retries > List::COUNT {
                        (first, retries) = (index + 1, 0);
                    }
                    return Poll::Pending;
                }
            }
        }
        (first, retries) = (0, 0);
        outcome
    })
}
