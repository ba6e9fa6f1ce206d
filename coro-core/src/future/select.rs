//! Waiting for the first. The others are cancelled by being dropped.

use core::task::Poll;

use futures_util::future::Either;

use super::coop;
use super::fuse::fuse;
use super::list::{Branches, End, labelled, poll_with, rotated};
use super::watch::{Label, Written};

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
    fn argument<T, Rest: Branches>(
        index: usize,
        future: impl IntoFuture<Output = T>,
        rest: Rest,
    ) -> impl Branches<Output = Either<T, Rest::Output>> {
        let future = future.into_future();
        labelled(Label::of(&future, "race", Written::Argument(index)), true, future, |_| true, rest)
    }
    let both = argument(0, first, argument(1, second, End));
    fuse(select_with(true, both, |winner| match winner.expect("neither branch is disabled") {
        Either::Left(output) | Either::Right(Either::Left(output)) => output,
    }))
}

/// Waits for a winner. `None` if every branch is disabled.
pub fn select<List: Branches>(
    is_biased: bool,
    branches: List,
) -> impl Future<Output = Option<List::Output>> {
    select_with(is_biased, branches, |winner| winner)
}

fn select_with<List: Branches, T>(
    is_biased: bool,
    branches: List,
    finish: impl Fn(Option<List::Output>) -> T,
) -> impl Future<Output = T> {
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
                Some(winner) => return winner.map(&finish),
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
        outcome.map(&finish)
    })
}
