//! Waiting for the first. The others are cancelled by being dropped.

use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll};

use futures_util::future::{Either, FutureExt};
use pin_project_lite::pin_project;

use super::parts::End;
use super::turns::{any_below, in_turn};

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
    select(First::InOrder, both).map(|winner| match winner.expect("neither branch is disabled") {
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

/// Which branch is polled first.
#[derive(Clone, Copy)]
pub enum First {
    /// The one at the top.
    InOrder,
    /// Any, so that a branch which is always ready cannot shut the others out.
    Any,
}

pin_project! {
    struct Select<List> {
        #[pin]
        branches: List,
        first: First,
        // The branch after the one in which the task's budget ran out, in the last two polls.
        left_out: [Option<u16>; 2],
    }
}

impl<List: Branches> Future for Select<List> {
    type Output = Option<List::Winner>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let mut this = self.project();
        let first = match this.first {
            First::Any if List::COUNT > 1 => any_below(List::COUNT),
            // A branch that spends the budget time after time must not shut out those below it.
            _ => this.left_out[0].and(this.left_out[1]).map_or(0, usize::from),
        };
        *this.left_out = [this.left_out[1], None];
        let mut outcome = Poll::Ready(None);
        for index in in_turn(first, List::COUNT) {
            match this.branches.as_mut().poll_one(index, cx) {
                Poll::Ready(None) => {}
                Poll::Pending => {
                    outcome = Poll::Pending;
                    #[cfg(feature = "std")]
                    if crate::budget::is_spent() {
                        this.left_out[1].get_or_insert(((index + 1) % List::COUNT) as u16);
                    }
                }
                winner => return winner,
            }
        }
        outcome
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
    first: First,
    branches: List,
) -> impl Future<Output = Option<List::Winner>> {
    Select { branches, first, left_out: [None; 2] }
}
