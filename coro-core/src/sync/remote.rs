//! A one-shot that crosses threads, behind `from_callback` and `threads::JoinHandle`.

use core::mem;
use core::task::{Context, Poll, Waker, ready};
use std::sync::Mutex;

use super::waker::{renew, wake};
use crate::budget;
use crate::driver::lock;

/// No waker or destructor runs under its lock.
pub(crate) struct RemoteOneshot<T>(Mutex<State<T>>);

enum State<T> {
    Waiting(Option<Waker>),
    Sent(T),
    /// The receiver has taken the value, or is gone.
    Closed,
}

impl<T> RemoteOneshot<T> {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(State::Waiting(None)))
    }

    pub(crate) fn is_waiting(&self) -> bool {
        matches!(*lock(&self.0), State::Waiting(_))
    }

    /// Drops `value` unless the receiver is still waiting.
    pub(crate) fn send(&self, value: T) {
        let mut state = lock(&self.0);
        let State::Waiting(waker) = &mut *state else { return };
        let waker = waker.take();
        *state = State::Sent(value);
        drop(state);
        wake(waker);
    }

    /// `None` if it has given the value already.
    pub(crate) fn poll_recv(&self, cx: &Context<'_>) -> Poll<Option<T>> {
        if let Some(kept) = self.with_waker(Option::take) {
            let mut waker = renew(kept, cx);
            if self.with_waker(|slot| mem::swap(slot, &mut waker)).is_some() {
                return Poll::Pending;
            }
        }
        ready!(budget::proceed(cx));
        Poll::Ready(self.close())
    }

    /// Gives the value, if it is there.
    pub(crate) fn close(&self) -> Option<T> {
        let state = mem::replace(&mut *lock(&self.0), State::Closed);
        if let State::Sent(value) = state { Some(value) } else { None }
    }

    /// `None` if the wait is over.
    fn with_waker<R>(&self, body: impl FnOnce(&mut Option<Waker>) -> R) -> Option<R> {
        if let State::Waiting(waker) = &mut *lock(&self.0) { Some(body(waker)) } else { None }
    }
}
