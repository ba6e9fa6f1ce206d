//! Waiting for all: each poll goes to every future that has not finished.

use core::mem;
use core::task::Poll;

use futures_util::future::{Either, FutureExt};

use super::list::{Branches, branch, poll_with, rotated};

/// Puts a future in front of `rest`. It is dropped as soon as it finishes.
pub fn part<T, Rest: Branches>(
    future: impl IntoFuture<Output = T>,
    rest: Rest,
) -> impl Branches<Output = Either<T, Rest::Output>> {
    branch(true, future.into_future().fuse(), |_| true, rest)
}

/// Waits for every future, and lets `store` keep its output. An error from that ends the wait.
pub fn try_join<E, Outputs: Default, List: Branches>(
    is_biased: bool,
    futures: List,
    store: impl Fn(&mut Outputs, List::Output) -> Result<(), E>,
) -> impl Future<Output = Result<Outputs, E>> {
    let (mut first, mut outputs) = (0, Outputs::default());
    poll_with(futures, move |mut futures, cx| {
        let mut are_all_done = true;
        for index in rotated(first, List::COUNT) {
            match futures.as_mut().poll_one(index, cx) {
                Poll::Ready(Some(output)) => store(&mut outputs, output)?,
                Poll::Ready(None) => {}
                Poll::Pending => are_all_done = false,
            }
        }
        if are_all_done {
            return Poll::Ready(Ok(mem::take(&mut outputs)));
        }
        // The task's budget may run out within one poll, so each future in turn goes first.
        first = if is_biased { 0 } else { (first + 1) % List::COUNT };
        Poll::Pending
    })
}
