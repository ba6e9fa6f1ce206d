//! Futures of different types, as a list of nested structs.

use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll};

use futures_util::future::Either;
use pin_project_lite::pin_project;

use super::watch::{Label, Walk, Walked, WatchedBranch, Written, walked};

/// The end of a list.
pub struct End;

/// A list of futures.
pub trait Branches {
    /// `Left(first)`, `Right(Left(second))` and so on.
    type Output;
    /// The length of the list.
    const COUNT: usize;

    /// Polls one future. `Ready(None)` if it is disabled, as it is once it has finished.
    fn poll_one(
        self: Pin<&mut Self>,
        index: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Self::Output>>;

    /// Shows a dump each future.
    fn walk(&self, _walk: &mut Walk<'_>) {}
}

pin_project! {
    struct Branch<F, Test, Rest> {
        #[pin]
        future: F,
        watched: WatchedBranch,
        is_enabled: bool,
        accepts: Test,
        #[pin]
        rest: Rest,
    }
}

impl<F: Future, Test: Fn(&F::Output) -> bool, Rest: Branches> Branches for Branch<F, Test, Rest> {
    type Output = Either<F::Output, Rest::Output>;
    const COUNT: usize = 1 + Rest::COUNT;

    fn poll_one(
        self: Pin<&mut Self>,
        index: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Self::Output>> {
        let this = self.project();
        if index > 0 {
            return this.rest.poll_one(index - 1, cx).map(|output| output.map(Either::Right));
        }
        if !*this.is_enabled {
            return Poll::Ready(None);
        }
        this.watched.poll(cx, |cx| this.future.poll(cx)).map(|output| {
            *this.is_enabled = false;
            (this.accepts)(&output).then(|| Either::Left(output))
        })
    }

    fn walk(&self, walk: &mut Walk<'_>) {
        walk.child(&self.future);
        self.rest.walk(walk);
    }
}

impl Branches for End {
    type Output = Infallible;
    const COUNT: usize = 0;

    fn poll_one(self: Pin<&mut Self>, _: usize, _: &mut Context<'_>) -> Poll<Option<Infallible>> {
        Poll::Ready(None)
    }
}

/// Puts a future of a `select!` in front of `rest`. An output that `accepts` turns down disables it.
pub fn branch<T, Rest: Branches>(
    text: &'static str,
    is_enabled: bool,
    future: impl IntoFuture<Output = T>,
    accepts: impl Fn(&T) -> bool,
    rest: Rest,
) -> impl Branches<Output = Either<T, Rest::Output>> {
    let future = future.into_future();
    labelled(Label::of(&future, "select!", Written::Text(text)), is_enabled, future, accepts, rest)
}

/// As [`branch`], for any combinator.
pub(super) fn labelled<F: Future, Rest: Branches>(
    label: Label,
    is_enabled: bool,
    future: F,
    accepts: impl Fn(&F::Output) -> bool,
    rest: Rest,
) -> impl Branches<Output = Either<F::Output, Rest::Output>> {
    let watched = WatchedBranch::new(label, -Rest::COUNT.cast_signed());
    Branch { future, watched, is_enabled, accepts, rest }
}

/// Each index below `count` once, starting at `first`.
pub(super) fn rotated(first: usize, count: usize) -> impl Iterator<Item = usize> {
    (first..count).chain(0..first)
}

/// As `poll_fn`, with a list that stays pinned.
pub(super) fn poll_with<List: Branches, T>(
    list: List,
    poll: impl FnMut(Pin<&mut List>, &mut Context<'_>) -> Poll<T>,
) -> impl Future<Output = T> {
    walked(PollWith { list, poll })
}

pin_project! {
    struct PollWith<List, F> {
        #[pin]
        list: List,
        poll: F,
    }
}

impl<List, T, F: FnMut(Pin<&mut List>, &mut Context<'_>) -> Poll<T>> Future for PollWith<List, F> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        let this = self.project();
        (this.poll)(this.list, cx)
    }
}

impl<List: Branches, F> Walked for PollWith<List, F> {
    fn walk(&self, walk: &mut Walk<'_>) {
        self.list.walk(walk);
    }
}
