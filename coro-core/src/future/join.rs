//! Waiting for all: each poll goes to every future that has not finished.
//!
//! ```text
//! join!(load(a), save(b))  →  let load_part = part("load(a)", load(a));
//!                             let save_part = part("save(b)", save(b));
//!                             all_of(both(load_part, save_part), |(load, save)| (load, save)).await
//! ```

use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll, ready};

use pin_project_lite::pin_project;

use super::pair::{Pair, rotated};
use super::watch::{Label, Walk, Walked, WatchedBranch, Written, walked};

/// One or more parts of a join.
pub trait Parts {
    /// As nested pairs.
    type Outputs;
    /// What ends the wait early.
    type Error;
    /// How many there are.
    const COUNT: usize;

    /// Polls the part at `index`, which is the one at `position` in the whole join.
    fn poll_one(
        self: Pin<&mut Self>,
        index: usize,
        position: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Result<(), Self::Error>>;

    /// Moves the outputs out, once every part has finished.
    fn take_outputs(self: Pin<&mut Self>) -> Self::Outputs;

    /// Shows a dump each future.
    fn walk(&self, walk: &mut Walk<'_>);
}

pin_project! {
    /// A future until it finishes, and then its output.
    pub struct Part<F, T, Split> {
        #[pin]
        future: Option<F>,
        output: Option<T>,
        watched: WatchedBranch,
        // Tells an output from an error.
        split: Split,
    }
}

/// A part of a `join!`. A dump calls it `text`.
pub fn part<F: Future>(
    text: &'static str,
    future: impl IntoFuture<IntoFuture = F>,
) -> impl Parts<Outputs = F::Output, Error = Infallible> {
    let future = future.into_future();
    let watched = WatchedBranch::new(Label::of(&future, "join!", Written::Text(text)));
    Part { future: Some(future), output: None, watched, split: Ok }
}

/// A part of a `try_join!`.
pub fn try_part<F: Future<Output = Result<T, E>>, T, E>(
    text: &'static str,
    future: impl IntoFuture<IntoFuture = F>,
) -> impl Parts<Outputs = T, Error = E> {
    let future = future.into_future();
    let watched = WatchedBranch::new(Label::of(&future, "try_join!", Written::Text(text)));
    Part { future: Some(future), output: None, watched, split: |result| result }
}

/// Puts a part in front of the later ones.
pub fn both<First, Rest>(first: First, rest: Rest) -> Pair<First, Rest> {
    Pair { first, rest }
}

impl<F: Future, T, E, Split: Fn(F::Output) -> Result<T, E>> Parts for Part<F, T, Split> {
    type Outputs = T;
    type Error = E;
    const COUNT: usize = 1;

    fn poll_one(
        self: Pin<&mut Self>,
        _: usize,
        position: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Result<(), E>> {
        let mut this = self.project();
        if let Some(future) = this.future.as_mut().as_pin_mut() {
            let output = ready!(this.watched.poll(position, cx, |cx| future.poll(cx)));
            this.future.set(None);
            *this.output = Some((this.split)(output)?);
        }
        Poll::Ready(Ok(()))
    }

    fn take_outputs(self: Pin<&mut Self>) -> T {
        self.project().output.take().expect("a join was polled after it finished")
    }

    fn walk(&self, walk: &mut Walk<'_>) {
        walk.children(&self.future);
    }
}

impl<First: Parts, Rest: Parts<Error = First::Error>> Parts for Pair<First, Rest> {
    type Outputs = (First::Outputs, Rest::Outputs);
    type Error = First::Error;
    const COUNT: usize = First::COUNT + Rest::COUNT;

    fn poll_one(
        self: Pin<&mut Self>,
        index: usize,
        position: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Result<(), Self::Error>> {
        let this = self.project();
        match index.checked_sub(First::COUNT) {
            None => this.first.poll_one(index, position, cx),
            Some(index) => this.rest.poll_one(index, position, cx),
        }
    }

    fn take_outputs(self: Pin<&mut Self>) -> Self::Outputs {
        let this = self.project();
        (this.first.take_outputs(), this.rest.take_outputs())
    }

    fn walk(&self, walk: &mut Walk<'_>) {
        self.first.walk(walk);
        self.rest.walk(walk);
    }
}

/// Where each poll of a join starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JoinOrder {
    /// The task's budget may run out within one poll, so each part in turn goes first.
    InTurn,
    /// For `biased;`.
    Biased,
}

pin_project! {
    struct Join<List, Finish> {
        #[pin]
        parts: List,
        finish: Finish,
        order: JoinOrder,
        first: usize,
    }
}

/// Waits for every part of a `join!`. `flatten` makes one tuple of the pairs.
pub fn all_of<List: Parts<Outputs = Outputs, Error = Infallible>, Outputs, T>(
    order: JoinOrder,
    parts: List,
    flatten: impl Fn(Outputs) -> T,
) -> impl Future<Output = T> {
    walked(Join {
        parts,
        finish: move |Ok(outputs): Result<_, Infallible>| flatten(outputs),
        order,
        first: 0,
    })
}

/// As [`all_of`], for a `try_join!`. The first error ends the wait.
///
/// With `List::Error` in the place of `E`, rustc could not prove `Send` for an error that has a lifetime.
pub fn try_all_of<List: Parts<Outputs = Outputs, Error = E>, Outputs, E, T>(
    order: JoinOrder,
    parts: List,
    flatten: impl Fn(Outputs) -> T,
) -> impl Future<Output = Result<T, E>> {
    walked(Join {
        parts,
        finish: move |result: Result<_, _>| result.map(&flatten),
        order,
        first: 0,
    })
}

impl<List: Parts, T, Finish> Future for Join<List, Finish>
where
    Finish: Fn(Result<List::Outputs, List::Error>) -> T,
{
    type Output = T;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        let mut this = self.project();
        let mut are_all_done = true;
        for index in rotated(*this.first, List::COUNT) {
            match this.parts.as_mut().poll_one(index, index, cx) {
                Poll::Ready(Ok(())) => {}
                Poll::Ready(Err(error)) => return Poll::Ready((this.finish)(Err(error))),
                Poll::Pending => are_all_done = false,
            }
        }
        if are_all_done {
            return Poll::Ready((this.finish)(Ok(this.parts.take_outputs())));
        }
        if *this.order == JoinOrder::InTurn {
            *this.first = (*this.first + 1) % List::COUNT;
        }
        Poll::Pending
    }
}

impl<List: Parts, Finish> Walked for Join<List, Finish> {
    fn walk(&self, walk: &mut Walk<'_>) {
        self.parts.walk(walk);
    }
}
