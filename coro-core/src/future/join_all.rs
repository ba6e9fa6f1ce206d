//! Waiting for any number of futures of one type.

use alloc::{boxed::Box, vec::Vec};
use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll};

use futures_util::future::TryFuture;

use super::coop::is_budget_spent;
use super::fuse::{Fuse, fuse};
use super::pair::rotated;
use super::watch::{Label, Walk, Walked, WatchedBranch, Written, walked};

/// How many children every poll reaches. The rest are polled only when woken, which keeps the cost
/// linear, but needs compare-and-swap.
const ALWAYS_POLLED: usize = if cfg!(target_has_atomic = "ptr") { 30 } else { usize::MAX };

/// Waits for all the futures, and gives their outputs in order.
///
/// # Cancellation
///
/// The unfinished futures are dropped, and so are the outputs of the others.
pub fn join_all<F: Future>(futures: impl IntoIterator<Item = F>) -> Fuse<JoinAll<F>> {
    let children = futures.into_iter().enumerate().map(|(index, future)| {
        Child::new(
            index,
            Label::of(&future, "join_all", Written::Item(index)),
            NeverFails { future },
        )
    });
    fuse(walked(JoinAll(TryJoinAll::new(children.collect()))))
}

/// As [`join_all`], for futures of a `Result`. The first error drops the others and is the result.
pub fn try_join_all<F: TryFuture>(
    futures: impl IntoIterator<Item = F>,
) -> Fuse<TryJoinAll<F, F::Ok>> {
    let children = futures.into_iter().enumerate().map(|(index, future)| {
        Child::new(index, Label::of(&future, "try_join_all", Written::Item(index)), future)
    });
    fuse(walked(TryJoinAll::new(children.collect())))
}

#[derive(Debug)]
pub struct TryJoinAll<F, T> {
    always_polled: Vec<Option<Child<F>>>,
    #[cfg(target_has_atomic = "ptr")]
    polled_when_woken: futures_util::stream::FuturesUnordered<Queued<F>>,
    outputs: Box<[Option<T>]>,
    unfinished: usize,
    /// Where the next poll starts. The position after `always_polled` stands for all the rest.
    first: usize,
}

impl<F: TryFuture> TryJoinAll<F, F::Ok> {
    fn new(children: Vec<Child<F>>) -> Self {
        let mut children = children.into_iter();
        Self {
            outputs: (0..children.len()).map(|_| None).collect(),
            unfinished: children.len(),
            always_polled: children.by_ref().take(ALWAYS_POLLED).map(Some).collect(),
            #[cfg(target_has_atomic = "ptr")]
            polled_when_woken: children.map(|child| Queued(Some(child))).collect(),
            first: 0,
        }
    }

    fn store(&mut self, index: usize, output: F::Ok) {
        self.outputs[index] = Some(output);
        self.unfinished -= 1;
    }

    fn poll_at(&mut self, position: usize, cx: &mut Context<'_>) -> Result<(), F::Error> {
        let Some(place) = self.always_polled.get_mut(position) else {
            #[cfg(target_has_atomic = "ptr")]
            self.poll_woken(cx)?;
            return Ok(());
        };
        if let Some(Poll::Ready(output)) = place.as_mut().map(|child| child.poll(cx)) {
            *place = None;
            self.store(position, output?);
        }
        Ok(())
    }

    /// Stops with the budget, so that the children which it did not reach keep their places in the queue.
    #[cfg(target_has_atomic = "ptr")]
    fn poll_woken(&mut self, cx: &mut Context<'_>) -> Result<(), F::Error> {
        while !self.polled_when_woken.is_empty() {
            #[cfg(feature = "std")]
            if is_budget_spent() && crate::budget::proceed(cx).is_pending() {
                break;
            }
            match futures_util::StreamExt::poll_next_unpin(&mut self.polled_when_woken, cx) {
                Poll::Ready(Some(Left::Finished(index, output))) => self.store(index, output?),
                Poll::Ready(Some(Left::SpentBudget(child))) => {
                    self.polled_when_woken.push(Queued(Some(child)))
                }
                Poll::Ready(None) | Poll::Pending => break,
            }
        }
        Ok(())
    }

    fn children(&self) -> impl Iterator<Item = &F> {
        let children = self.always_polled.iter();
        #[cfg(target_has_atomic = "ptr")]
        let children = children.chain(self.polled_when_woken.iter().map(|queued| &queued.0));
        children.flatten().map(|child| &*child.future)
    }
}

impl<F: TryFuture> Future for TryJoinAll<F, F::Ok> {
    type Output = Result<Vec<F::Ok>, F::Error>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.get_mut();
        for position in rotated(this.first, this.always_polled.len() + 1) {
            let had_budget = !is_budget_spent();
            this.poll_at(position, cx)?;
            // A busy child would always get to the budget first, so the next poll starts after it.
            if had_budget {
                this.first = if is_budget_spent() { position + 1 } else { 0 };
            }
        }
        if this.unfinished > 0 {
            return Poll::Pending;
        }
        Poll::Ready(Ok(this.outputs.iter_mut().filter_map(Option::take).collect()))
    }
}

impl<F: TryFuture> Walked for TryJoinAll<F, F::Ok> {
    fn walk(&self, walk: &mut Walk<'_>) {
        walk.children(self.children());
    }
}

#[derive(Debug)]
struct Child<F> {
    index: usize,
    future: Pin<Box<F>>,
    watched: WatchedBranch,
}

impl<F: TryFuture> Child<F> {
    fn new(index: usize, label: Label, future: F) -> Self {
        let watched = WatchedBranch::new(label);
        Self { index, future: Box::pin(future), watched }
    }

    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Result<F::Ok, F::Error>> {
        self.watched.poll(self.index, cx, |cx| self.future.as_mut().try_poll(cx))
    }
}

/// A child that is polled when woken. It is `None` once it has left the queue.
#[cfg(target_has_atomic = "ptr")]
#[derive(Debug)]
struct Queued<F>(Option<Child<F>>);

/// Why a child has left the queue.
#[cfg(target_has_atomic = "ptr")]
enum Left<F: TryFuture> {
    Finished(usize, Result<F::Ok, F::Error>),
    /// It is still pending. Only an output makes the queue stop before the next child.
    SpentBudget(Child<F>),
}

#[cfg(target_has_atomic = "ptr")]
impl<F: TryFuture> Future for Queued<F> {
    type Output = Left<F>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Left<F>> {
        let Some(child) = &mut self.0 else { return Poll::Pending };
        match child.poll(cx) {
            Poll::Ready(output) => Poll::Ready(Left::Finished(child.index, output)),
            Poll::Pending => match self.0.take_if(|_| is_budget_spent()) {
                Some(child) => Poll::Ready(Left::SpentBudget(child)),
                None => Poll::Pending,
            },
        }
    }
}

pub struct JoinAll<F: Future>(TryJoinAll<NeverFails<F>, F::Output>);

impl<F: Future> Future for JoinAll<F> {
    type Output = Vec<F::Output>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.0).poll(cx).map(|Ok(outputs)| outputs)
    }
}

impl<F: Future> Walked for JoinAll<F> {
    fn walk(&self, walk: &mut Walk<'_>) {
        walk.children(self.0.children().map(|child| &child.future));
    }
}

impl<F: Future<Output: core::fmt::Debug> + core::fmt::Debug> core::fmt::Debug for JoinAll<F> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.fmt(f)
    }
}

pin_project_lite::pin_project! {
    #[derive(Debug)]
    struct NeverFails<F> {
        #[pin]
        future: F,
    }
}

impl<F: Future> Future for NeverFails<F> {
    type Output = Result<F::Output, Infallible>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.project().future.poll(cx).map(Ok)
    }
}
