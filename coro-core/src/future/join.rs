//! Waiting for all: each poll goes to every future that has not finished.

use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll};

use futures_util::future::{FutureExt, TryFuture, TryMaybeDone, try_maybe_done};
use pin_project_lite::pin_project;

use super::list::{End, poll_with, rotated};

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
pub fn try_join<E, List: Parts<E>>(
    is_biased: bool,
    parts: List,
) -> impl Future<Output = Result<List::Outputs, E>> {
    let mut first = 0;
    poll_with(parts, move |mut parts, cx| {
        let mut are_all_done = true;
        for index in rotated(first, List::COUNT) {
            are_all_done &= parts.as_mut().poll_one(index, cx)?.is_ready();
        }
        if are_all_done {
            return Poll::Ready(Ok(parts.outputs()));
        }
        // The task's budget may run out within one poll, so each part in turn goes first.
        first = if is_biased { 0 } else { (first + 1) % List::COUNT };
        Poll::Pending
    })
}
