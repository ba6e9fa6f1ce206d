//! Futures for a body to await.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use crate::values::{Loud, eat, loud};
use crate::world::{called, dropped, log, next_serial};

/// Is pending once, then gives its value. Logs each poll and its drop.
pub struct Later<T> {
    value: Option<T>,
    serial: u32,
    waited: bool,
}

pub fn later<T>(value: T) -> Later<T> {
    Later { value: Some(value), serial: next_serial(), waited: false }
}

impl<T> Unpin for Later<T> {}

impl<T> Future for Later<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        called(format_args!("poll later #{}", self.serial));
        if std::mem::replace(&mut self.waited, true) {
            return Poll::Ready(self.value.take().expect("`later` polled after completion"));
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    }
}

impl<T> Drop for Later<T> {
    fn drop(&mut self) {
        match self.value {
            Some(_) => dropped(format_args!("later #{}", self.serial)),
            // Never panics: native async would leak the result that it has just been given.
            None => log(format_args!("drop finished later #{}", self.serial)),
        }
    }
}

/// Wakes and is pending once, with no trace in the log: what `yield_now!` does.
pub fn pause() -> impl Future<Output = ()> {
    let mut waited = false;
    std::future::poll_fn(move |cx| {
        if std::mem::replace(&mut waited, true) {
            return Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
}

/// What a generator has in place of an await. The second argument is a yield.
pub fn run_after<F: IntoFuture, R>(future: F, _input: R) -> F::Output {
    let mut future = pin!(future.into_future());
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

/// Is not a future, but turns into one.
pub struct Deferred<T>(pub T);

impl<T> IntoFuture for Deferred<T> {
    type Output = T;
    type IntoFuture = Later<T>;

    fn into_future(self) -> Later<T> {
        called(format_args!("into_future"));
        later(self.0)
    }
}

pub async fn watch(value: &Loud) -> u32 {
    let _guard = value.guard();
    pause().await;
    value.peek()
}

pub async fn work(value: &mut Loud, n: u32) -> u32 {
    value.bump(n);
    pause().await;
    value.bump(n)
}

/// Borrows its own local, so it must not move between polls.
pub async fn digest(value: Loud) -> u32 {
    let local = loud(0);
    watch(&local).await + eat(value)
}

pub async fn raise(number: &mut u32) {
    *number += 1;
    pause().await;
    *number += 1;
}

impl Loud {
    pub async fn fetch(&self, n: u32) -> u32 {
        watch(self).await + n
    }

    pub async fn close(self) -> u32 {
        pause().await;
        self.finish()
    }
}
