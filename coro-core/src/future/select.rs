//! Waiting for the first. The others are cancelled by being dropped.
//!
//! ```text
//! select! {              →  let recv_branch = branch("rx.recv()", rx.recv(), Selected::Recv);
//!     x = rx.recv() =>      let sleep_branch = branch("sleep(d)", sleep(d), Selected::Sleep);
//!     _ = sleep(d) =>       match first_of(either(recv_branch, sleep_branch), || Selected::Else).await {
//! ```

use core::pin::Pin;
use core::task::{Context, Poll};

use pin_project_lite::pin_project;

use super::coop;
use super::fuse::fuse;
use super::pair::{Pair, rotated};
use super::watch::{Label, Walk, Walked, WatchedBranch, Written, walked};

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
    fn argument<F: Future>(index: usize, future: F) -> impl Branches<Winner = F::Output> {
        let watched = WatchedBranch::new(Label::of(&future, "race", Written::Argument(index)));
        Branch { future, watched, is_enabled: true, wins: Some }
    }
    let both = either(argument(0, first.into_future()), argument(1, second.into_future()));
    fuse(biased_first_of(both, || unreachable!("neither branch is disabled")))
}

/// One or more branches.
pub trait Branches {
    /// Says which has won, and holds its output.
    type Winner;
    /// How many there are.
    const COUNT: usize;

    /// Polls the branch at `index`, which is the one at `position` in the whole `select!`. `Ready(None)`
    /// if it is disabled, as it is once it has finished.
    fn poll_one(
        self: Pin<&mut Self>,
        index: usize,
        position: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Self::Winner>>;

    /// Shows a dump each future.
    fn walk(&self, walk: &mut Walk<'_>);
}

pin_project! {
    /// A future, and what to make of its output. If that is `None`, the branch does not win.
    pub struct Branch<F, Wins> {
        #[pin]
        future: F,
        watched: WatchedBranch,
        is_enabled: bool,
        wins: Wins,
    }
}

/// A branch that waits for `future`, and wins with `winner(output)`. A dump calls it `text`.
pub fn branch<F: Future, W>(
    text: &'static str,
    future: impl IntoFuture<IntoFuture = F>,
    winner: impl Fn(F::Output) -> W,
) -> Branch<F, impl Fn(F::Output) -> Option<W>> {
    matching_branch(text, future, winner, |_| true)
}

/// A branch whose pattern may not match. An output that `matches` turns down disables it.
pub fn matching_branch<F: Future, W>(
    text: &'static str,
    future: impl IntoFuture<IntoFuture = F>,
    winner: impl Fn(F::Output) -> W,
    matches: impl Fn(&F::Output) -> bool,
) -> Branch<F, impl Fn(F::Output) -> Option<W>> {
    let future = future.into_future();
    let watched = WatchedBranch::new(Label::of(&future, "select!", Written::Text(text)));
    let wins = move |output| matches(&output).then(|| winner(output));
    Branch { future, watched, is_enabled: true, wins }
}

/// A branch with an `if`. It is never polled if the condition is false.
pub fn only_if<F, Wins>(condition: bool, mut branch: Branch<F, Wins>) -> Branch<F, Wins> {
    branch.is_enabled = condition;
    branch
}

/// Puts a branch in front of the later ones.
pub fn either<First, Rest>(first: First, rest: Rest) -> Pair<First, Rest> {
    Pair { first, rest }
}

impl<F: Future, Wins: Fn(F::Output) -> Option<W>, W> Branches for Branch<F, Wins> {
    type Winner = W;
    const COUNT: usize = 1;

    fn poll_one(
        self: Pin<&mut Self>,
        _: usize,
        position: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Option<W>> {
        let this = self.project();
        if !*this.is_enabled {
            return Poll::Ready(None);
        }
        this.watched.poll(position, cx, |cx| this.future.poll(cx)).map(|output| {
            *this.is_enabled = false;
            (this.wins)(output)
        })
    }

    fn walk(&self, walk: &mut Walk<'_>) {
        walk.child(&self.future);
    }
}

impl<First: Branches, Rest: Branches<Winner = First::Winner>> Branches for Pair<First, Rest> {
    type Winner = First::Winner;
    const COUNT: usize = First::COUNT + Rest::COUNT;

    fn poll_one(
        self: Pin<&mut Self>,
        index: usize,
        position: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Self::Winner>> {
        let this = self.project();
        match index.checked_sub(First::COUNT) {
            None => this.first.poll_one(index, position, cx),
            Some(index) => this.rest.poll_one(index, position, cx),
        }
    }

    fn walk(&self, walk: &mut Walk<'_>) {
        self.first.walk(walk);
        self.rest.walk(walk);
    }
}

pin_project! {
    /// The future of a `select!`.
    pub struct Select<List, Otherwise> {
        #[pin]
        branches: List,
        otherwise: Otherwise,
        is_biased: bool,
        // Where the next poll starts, and how many polls in a row a branch has ended by yielding.
        first: usize,
        retries: usize,
    }
}

/// Waits for a winner, and starts each poll at any branch. It gives `otherwise()` if all are disabled.
pub fn first_of<List: Branches, Otherwise: Fn() -> List::Winner>(
    branches: List,
    otherwise: Otherwise,
) -> Select<List, Otherwise> {
    walked(Select { branches, otherwise, is_biased: false, first: 0, retries: 0 })
}

/// As [`first_of`], but each poll starts at the top.
pub fn biased_first_of<List: Branches, Otherwise: Fn() -> List::Winner>(
    branches: List,
    otherwise: Otherwise,
) -> Select<List, Otherwise> {
    walked(Select { branches, otherwise, is_biased: true, first: 0, retries: 0 })
}

impl<List: Branches, Otherwise: Fn() -> List::Winner> Future for Select<List, Otherwise> {
    type Output = List::Winner;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<List::Winner> {
        let mut this = self.project();
        if !*this.is_biased && List::COUNT > 1 {
            *this.first = coop::random_below(List::COUNT);
        }
        let mut is_waiting = false;
        for index in rotated(*this.first, List::COUNT) {
            match coop::detect_yield(cx, |cx| this.branches.as_mut().poll_one(index, index, cx)) {
                Some(Poll::Ready(Some(winner))) => return Poll::Ready(winner),
                Some(Poll::Ready(None)) => {}
                Some(Poll::Pending) => is_waiting = true,
                // The branch may be ready, so no later one is to win before the next poll. But one
                // that yields time after time must not starve them.
                None => {
                    *this.retries += 1;
                    if *this.retries > List::COUNT {
                        (*this.first, *this.retries) = (index + 1, 0);
                    }
                    return Poll::Pending;
                }
            }
        }
        (*this.first, *this.retries) = (0, 0);
        if is_waiting { Poll::Pending } else { Poll::Ready((this.otherwise)()) }
    }
}

impl<List: Branches, Otherwise> Walked for Select<List, Otherwise> {
    fn walk(&self, walk: &mut Walk<'_>) {
        self.branches.walk(walk);
    }
}
