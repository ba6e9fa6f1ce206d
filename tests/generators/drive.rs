//! Runs generators and streams, through rustc's traits or through ours.

use std::async_iter::AsyncIterator;
use std::fmt::Debug;
use std::future::poll_fn;
use std::ops::CoroutineState::{self, Complete, Yielded};
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use coro_core::stream::Stream;

use crate::support::run;

/// These keep the two blanket implementations of a trait apart. rustc infers which one applies.
pub struct Native;
pub struct Lowered;

pub trait Resume<R, Side> {
    type Yield: Debug;
    type Return: Debug;

    fn step(self: Pin<&mut Self>, input: R) -> CoroutineState<Self::Yield, Self::Return>;
}

impl<M: std::ops::Coroutine<R, Yield: Debug, Return: Debug>, R> Resume<R, Native> for M {
    type Yield = M::Yield;
    type Return = M::Return;

    fn step(self: Pin<&mut Self>, input: R) -> CoroutineState<M::Yield, M::Return> {
        self.resume(input)
    }
}

impl<M: coro_core::Coroutine<R, Yield: Debug, Return: Debug>, R> Resume<R, Lowered> for M {
    type Yield = M::Yield;
    type Return = M::Return;

    fn step(self: Pin<&mut Self>, input: R) -> CoroutineState<M::Yield, M::Return> {
        match self.resume(input) {
            coro_core::CoroutineState::Yielded(item) => Yielded(item),
            coro_core::CoroutineState::Complete(result) => Complete(result),
        }
    }
}

pub trait PollNext<Side> {
    type Item: Debug;

    fn poll_item(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>>;
}

impl<S: AsyncIterator<Item: Debug>> PollNext<Native> for S {
    type Item = S::Item;

    fn poll_item(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<S::Item>> {
        self.poll_next(cx)
    }
}

impl<S: Stream<Item: Debug>> PollNext<Lowered> for S {
    type Item = S::Item;

    fn poll_item(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<S::Item>> {
        self.poll_next(cx)
    }
}

/// Prints each item and the result. As with `run`, the case is repeated with a drop at each resume.
pub fn resume_with<R, Side>(generator: impl Resume<R, Side>, mut input: impl FnMut() -> R) {
    let mut generator = Box::pin(generator);
    run(poll_fn(move |_| match generator.as_mut().step(input()) {
        Yielded(item) => {
            println!("yielded {item:?}");
            Poll::Pending
        }
        Complete(result) => Poll::Ready(result),
    }));
}

pub fn resume_all<Side>(generator: impl Resume<(), Side>) {
    resume_with(generator, || ());
}

/// The same for a stream, which is polled once more after its end.
pub fn poll_all<Side>(stream: impl PollNext<Side>) {
    run(async {
        let mut stream = pin!(stream);
        while let Some(item) = poll_fn(|cx| stream.as_mut().poll_item(cx)).await {
            println!("yielded {item:?}");
            crate::support::later(()).await;
        }
        poll_fn(|cx| stream.as_mut().poll_item(cx)).await
    });
}
