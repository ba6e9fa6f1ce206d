//! Waiting for the first. The others are cancelled by being dropped.

use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll};

use futures_util::future::{Either, FutureExt};
use pin_project_lite::pin_project;

use super::coop;
use super::list::{End, poll_with, rotated};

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

/// A list of futures, of which one is to win.
pub trait Branches {
    /// `Left(first)`, `Right(Left(second))` and so on.
    type Winner;
    /// The length of the list.
    const COUNT: usize;

    /// Polls one future. `Ready(None)` if it is disabled.
    fn poll_one(
        self: Pin<&mut Self>,
        index: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Self::Winner>>;
}

pin_project! {
    struct Branch<F, Test, Rest> {
        #[pin]
        future: F,
        is_enabled: bool,
        accepts: Test,
        #[pin]
        rest: Rest,
    }
}

impl<F: Future, Test: Fn(&F::Output) -> bool, Rest: Branches> Branches for Branch<F, Test, Rest> {
    type Winner = Either<F::Output, Rest::Winner>;
    const COUNT: usize = 1 + Rest::COUNT;

    fn poll_one(
        self: Pin<&mut Self>,
        index: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Self::Winner>> {
        let this = self.project();
        if index > 0 {
            return this.rest.poll_one(index - 1, cx).map(|winner| winner.map(Either::Right));
        }
        if !*this.is_enabled {
            return Poll::Ready(None);
        }
        this.future.poll(cx).map(|output| {
            *this.is_enabled = false;
            (this.accepts)(&output).then(|| Either::Left(output))
        })
    }
}

impl Branches for End {
    type Winner = Infallible;
    const COUNT: usize = 0;

    fn poll_one(self: Pin<&mut Self>, _: usize, _: &mut Context<'_>) -> Poll<Option<Infallible>> {
        Poll::Ready(None)
    }
}

/// Puts a future in front of `rest`. An output that `accepts` turns down disables it.
pub fn branch<T, Rest: Branches>(
    is_enabled: bool,
    future: impl IntoFuture<Output = T>,
    accepts: impl Fn(&T) -> bool,
    rest: Rest,
) -> impl Branches<Winner = Either<T, Rest::Winner>> {
    Branch { future: future.into_future(), is_enabled, accepts, rest }
}

/// Waits for a winner. `None` if every branch is disabled.
pub fn select<List: Branches>(
    is_biased: bool,
    branches: List,
) -> impl Future<Output = Option<List::Winner>> {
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
