//! Waiting for all: each poll goes to every future that has not finished.

use core::mem;
use core::task::Poll;

use futures_util::future::Either;

use super::fuse::fuse;
use super::list::{Branches, labelled, poll_with, rotated};
use super::watch::{Label, Written};

/// Puts a future in front of `rest`. It is dropped as soon as it finishes.
pub fn part<T, Rest: Branches>(
    combinator: &'static str,
    text: &'static str,
    future: impl IntoFuture<Output = T>,
    rest: Rest,
) -> impl Branches<Output = Either<T, Rest::Output>> {
    let future = future.into_future();
    labelled(
        Label::of(&future, combinator, Written::Text(text)),
        true,
        fuse(future),
        |_| true,
        rest,
    )
}

/// Waits for every future, and lets `store` keep its output. An error from that ends the wait.
pub fn try_join<E, Outputs: Default, List: Branches, T>(
    is_biased: bool,
    futures: List,
    store: impl Fn(&mut Outputs, List::Output) -> Result<(), E>,
    finish: impl Fn(Result<Outputs, E>) -> T,
) -> impl Future<Output = T> {
    let (mut first, mut outputs) = (0, Outputs::default());
    poll_with(futures, move |mut futures, cx| {
        let mut are_all_done = true;
        for index in rotated(first, List::COUNT) {
            match futures.as_mut().poll_one(index, cx) {
                Poll::Ready(Some(output)) => {
                    if let Err(error) = store(&mut outputs, output) {
                        return Poll::Ready(finish(Err(error)));
                    }
                }
                Poll::Ready(None) => {}
                Poll::Pending => are_all_done = false,
            }
        }
        if are_all_done {
            return Poll::Ready(finish(Ok(mem::take(&mut outputs))));
        }
        // The task's budget may run out within one poll, so each future in turn goes first.
        first = if is_biased { 0 } else { (first + 1) % List::COUNT };
        Poll::Pending
    })
}
