//! The bridge from a callback to a future. It is the one part of `sync` that crosses threads.

use core::error::Error;
use core::pin::Pin;
use core::task::{Context, Poll, Waker, ready};
use core::{fmt, mem};
use std::sync::{Arc, Mutex, MutexGuard};

use super::wake::wake;
use crate::budget;

/// Turns an API that takes a callback into something to await.
///
/// `start` runs at once, and hands the [`Callback`] to the API. That may call it on any thread and
/// at any time, even before `start` returns.
///
/// ```
/// use coro_core::sync::from_callback;
///
/// fn look_up(name: &'static str, done: impl FnOnce(usize) + Send + 'static) {
///     std::thread::spawn(move || done(name.len()));
/// }
///
/// let length = from_callback(|callback| look_up("coro", move |length| callback.call(length)));
/// assert_eq!(coro_core::block_on(length), Ok(4));
/// ```
///
/// # Errors
///
/// The future gives [`CallbackDropped`] if the callback and its clones are all dropped uncalled.
///
/// # Cancellation
///
/// Dropping the future does not stop the operation, and its value is dropped. The operation can
/// ask [`Callback::is_closed`]. To give up a wait and lose nothing, await `&mut future`.
pub fn from_callback<T>(start: impl FnOnce(Callback<T>)) -> FromCallback<T> {
    let state = State { stage: Stage::Waiting(None), callbacks: 1 };
    let future = FromCallback(Arc::new(Bridge(Mutex::new(state))));
    start(Callback(Arc::clone(&future.0)));
    future
}

struct Bridge<T>(Mutex<State<T>>);

struct State<T> {
    stage: Stage<T>,
    callbacks: usize,
}

enum Stage<T> {
    Waiting(Option<Waker>),
    Settled(Result<T, CallbackDropped>),
    /// The future has ended, or was dropped.
    Over,
}

impl<T> Bridge<T> {
    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.0.lock().expect("no waker or destructor runs under this lock")
    }

    fn is_waiting(&self) -> bool {
        matches!(self.lock().stage, Stage::Waiting(_))
    }

    /// Only the first outcome counts. A later one is dropped once the lock is free.
    fn settle(&self, outcome: Result<T, CallbackDropped>) {
        let mut state = self.lock();
        if let Stage::Waiting(waker) = &mut state.stage {
            let waker = waker.take();
            state.stage = Stage::Settled(outcome);
            drop(state);
            wake(waker);
        }
    }

    /// Keeps `waker`, unless the wait is over.
    fn keep_waiting(&self, waker: &Waker) -> bool {
        let mut waker = Some(waker.clone());
        let Stage::Waiting(kept) = &mut self.lock().stage else { return false };
        mem::swap(kept, &mut waker);
        true
    }

    fn end(&self) -> Stage<T> {
        mem::replace(&mut self.lock().stage, Stage::Over)
    }
}

/// Gives its value to the future of [`from_callback`]. It is `Send` and `Sync` if `T` is `Send`.
///
/// Clone it for an API that takes two callbacks, such as one for success and one for failure.
pub struct Callback<T>(Arc<Bridge<T>>);

impl<T> Callback<T> {
    /// Gives `value` to the future and wakes its task. If [closed](Self::is_closed), drops `value`.
    pub fn call(&self, value: T) {
        self.0.settle(Ok(value));
    }

    /// Whether a value is no longer wanted: one was given already, or the future was dropped.
    pub fn is_closed(&self) -> bool {
        !self.0.is_waiting()
    }
}

impl<T> Clone for Callback<T> {
    fn clone(&self) -> Self {
        self.0.lock().callbacks += 1;
        Self(Arc::clone(&self.0))
    }
}

impl<T> Drop for Callback<T> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.callbacks -= 1;
        if state.callbacks == 0 {
            drop(state);
            self.0.settle(Err(CallbackDropped(())));
        }
    }
}

impl<T> fmt::Debug for Callback<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Callback").field("is_closed", &self.is_closed()).finish()
    }
}

/// The future of [`from_callback`].
#[must_use = "the callback's value is dropped unless this is awaited"]
pub struct FromCallback<T>(Arc<Bridge<T>>);

impl<T> Future for FromCallback<T> {
    type Output = Result<T, CallbackDropped>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        if self.0.keep_waiting(cx.waker()) {
            return Poll::Pending;
        }
        ready!(budget::proceed(cx));
        match self.0.end() {
            Stage::Settled(outcome) => Poll::Ready(outcome),
            _ => panic!("`from_callback` polled after it ended"),
        }
    }
}

impl<T> Drop for FromCallback<T> {
    fn drop(&mut self) {
        self.0.end();
    }
}

impl<T> fmt::Debug for FromCallback<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromCallback").field("is_waiting", &self.0.is_waiting()).finish()
    }
}

/// The [`Callback`] was dropped without being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallbackDropped(());

impl fmt::Display for CallbackDropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the callback was dropped without being called")
    }
}

impl Error for CallbackDropped {}
