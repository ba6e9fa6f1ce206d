//! Waiting for all: each poll goes to every future that has not finished.

use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll};

use futures_util::future::{FutureExt, TryFuture, TryMaybeDone, try_maybe_done};
use pin_project_lite::pin_project;

use super::parts::End;
use super::turns::in_turn;

/// A list of futures that can fail with an `E`.
pub trait Parts<E> {
    /// `(first, (second, ()))`.
    type Outputs;
    /// The length of the list.
    const COUNT: usize;

    /// Polls one future, unless it has finished, and keeps its output.
    fn poll_one(self: Pin<&mut Self>, index: usize, cx: &mut Context<'_>) -> Poll<Result<(), E>>;

    /// Hands the outputs over, once all have finished.
    fn outputs(self: Pin<&mut Self>) -> Self::Outputs;
}

pin_project! {
    struct Part<F: TryFuture, Rest> {
        #[pin]
        future: TryMaybeDone<F>,
        #[pin]
        rest: Rest,
    }
}

impl<F: TryFuture, Rest: Parts<F::Error>> Parts<F::Error> for Part<F, Rest> {
    type Outputs = (F::Ok, Rest::Outputs);
    const COUNT: usize = 1 + Rest::COUNT;

    fn poll_one(
        self: Pin<&mut Self>,
        index: usize,
        cx: &mut Context<'_>,
    ) -> Poll<Result<(), F::Error>> {
        match index {
            0 => self.project().future.poll(cx),
            _ => self.project().rest.poll_one(index - 1, cx),
        }
    }

    fn outputs(self: Pin<&mut Self>) -> Self::Outputs {
        let this = self.project();
        (this.future.take_output().expect("every part has finished"), this.rest.outputs())
    }
}

impl<E> Parts<E> for End {
    type Outputs = ();
    const COUNT: usize = 0;

    fn poll_one(self: Pin<&mut Self>, _: usize, _: &mut Context<'_>) -> Poll<Result<(), E>> {
        Poll::Ready(Ok(()))
    }

    fn outputs(self: Pin<&mut Self>) {}
}

pin_project! {
    struct TryJoin<List, E> {
        #[pin]
        parts: List,
        // The task's budget may run out within one poll, so the parts take turns at going first.
        first: usize,
        error: core::marker::PhantomData<fn() -> E>,
    }
}

impl<List: Parts<E>, E> Future for TryJoin<List, E> {
    type Output = Result<List::Outputs, E>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let mut this = self.project();
        let mut are_all_done = true;
        for index in in_turn(*this.first, List::COUNT) {
            are_all_done &= this.parts.as_mut().poll_one(index, cx)?.is_ready();
        }
        if are_all_done {
            return Poll::Ready(Ok(this.parts.outputs()));
        }
        *this.first = (*this.first + 1) % List::COUNT;
        Poll::Pending
    }
}

/// Puts a future that can fail in front of `rest`.
pub fn try_part<T, E, Rest: Parts<E>>(
    future: impl IntoFuture<Output = Result<T, E>>,
    rest: Rest,
) -> impl Parts<E, Outputs = (T, Rest::Outputs)> {
    Part { future: try_maybe_done(future.into_future()), rest }
}

/// Puts a future in front of `rest`.
pub fn part<T, Rest: Parts<Infallible>>(
    future: impl IntoFuture<Output = T>,
    rest: Rest,
) -> impl Parts<Infallible, Outputs = (T, Rest::Outputs)> {
    try_part(future.into_future().map(Ok), rest)
}

/// Waits for every part, or for the first error.
pub fn try_join<List: Parts<E>, E>(parts: List) -> impl Future<Output = Result<List::Outputs, E>> {
    TryJoin { parts, first: 0, error: core::marker::PhantomData }
}

/// Waits for every part.
pub fn join<List: Parts<Infallible>>(parts: List) -> impl Future<Output = List::Outputs> {
    try_join(parts).map(|Ok(outputs)| outputs)
}
