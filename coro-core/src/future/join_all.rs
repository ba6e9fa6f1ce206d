//! Waiting for any number of futures of one type.

use alloc::{boxed::Box, vec::Vec};
use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll};

use futures_util::future::{Fuse, FutureExt, Map, NeverError, TryFuture};

/// How many children every poll reaches. The rest are polled only when woken, which keeps the cost
/// linear, but needs compare-and-swap.
const ALWAYS_POLLED: usize = if cfg!(target_has_atomic = "ptr") { 30 } else { usize::MAX };

type JoinAll<F, T> = Map<Fuse<TryJoinAll<NeverError<F>>>, fn(Result<T, Infallible>) -> T>;

/// Waits for all the futures, and gives their outputs in order.
///
/// # Cancellation
///
/// The unfinished futures are dropped, and so are the outputs of the others.
pub fn join_all<F: Future>(futures: impl IntoIterator<Item = F>) -> JoinAll<F, Vec<F::Output>> {
    try_join_all(futures.into_iter().map(FutureExt::never_error)).map(|Ok(outputs)| outputs)
}

/// As [`join_all`], for futures of a `Result`. The first error drops the others and is the result.
pub fn try_join_all<F: TryFuture>(futures: impl IntoIterator<Item = F>) -> Fuse<TryJoinAll<F>> {
    let child = |(index, future)| Child { index, future: Box::pin(future), was_starved: false };
    let mut children = Vec::from_iter(futures.into_iter().enumerate().map(child)).into_iter();
    FutureExt::fuse(TryJoinAll {
        outputs: (0..children.len()).map(|_| None).collect(),
        unfinished: children.len(),
        always_polled: children.by_ref().take(ALWAYS_POLLED).map(FutureExt::fuse).collect(),
        #[cfg(target_has_atomic = "ptr")]
        polled_when_woken: children.collect(),
    })
}

#[derive(Debug)]
pub struct TryJoinAll<F: TryFuture> {
    always_polled: Vec<Fuse<Child<F>>>,
    #[cfg(target_has_atomic = "ptr")]
    polled_when_woken: futures_util::stream::FuturesUnordered<Child<F>>,
    outputs: Box<[Option<F::Ok>]>,
    unfinished: usize,
}

impl<F: TryFuture> Future for TryJoinAll<F> {
    type Output = Result<Vec<F::Ok>, F::Error>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.get_mut();
        for child in &mut this.always_polled {
            if let Poll::Ready((index, output)) = child.poll_unpin(cx) {
                this.outputs[index] = Some(output?);
                this.unfinished -= 1;
            }
        }
        #[cfg(target_has_atomic = "ptr")]
        while let Poll::Ready(Some((index, output))) =
            futures_util::StreamExt::poll_next_unpin(&mut this.polled_when_woken, cx)
        {
            this.outputs[index] = Some(output?);
            this.unfinished -= 1;
        }
        if this.unfinished > 0 {
            return Poll::Pending;
        }
        Poll::Ready(Ok(this.outputs.iter_mut().filter_map(Option::take).collect()))
    }
}

#[derive(Debug)]
struct Child<F> {
    index: usize,
    future: Pin<Box<F>>,
    #[cfg_attr(not(feature = "std"), allow(dead_code))]
    was_starved: bool,
}

impl<F: TryFuture> Future for Child<F> {
    type Output = (usize, Result<F::Ok, F::Error>);

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        // A busy sibling may always get to the task's budget first, so a second try refills it.
        #[cfg(feature = "std")]
        if crate::budget::is_spent() {
            self.was_starved = !self.was_starved;
            if !self.was_starved {
                crate::budget::refill();
            }
        }
        self.future.as_mut().try_poll(cx).map(|output| (self.index, output))
    }
}
