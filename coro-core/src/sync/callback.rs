//! The bridge from a callback to a future. It is the one part of `sync` that crosses threads.

use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::sync::Arc;

use super::remote::RemoteOneshot;
use crate::error::impl_error;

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
    let future = FromCallback(Arc::new(RemoteOneshot::new()));
    start(Callback(Arc::new(Sender(Arc::clone(&future.0)))));
    future
}

type Channel<T> = Arc<RemoteOneshot<Result<T, CallbackDropped>>>;

/// A callback's clones share it, so it drops with the last of them.
struct Sender<T>(Channel<T>);

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.0.send(Err(CallbackDropped(())));
    }
}

/// Gives its value to the future of [`from_callback`]. It is `Send` and `Sync` if `T` is `Send`.
///
/// Clone it for an API that takes two callbacks, such as one for success and one for failure.
pub struct Callback<T>(Arc<Sender<T>>);

impl<T> Callback<T> {
    /// Gives `value` to the future and wakes its task. If [closed](Self::is_closed), drops `value`.
    pub fn call(&self, value: T) {
        self.0.0.send(Ok(value));
    }

    /// Whether a value is no longer wanted: one was given already, or the future was dropped.
    pub fn is_closed(&self) -> bool {
        !self.0.0.is_waiting()
    }
}

impl<T> Clone for Callback<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> fmt::Debug for Callback<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Callback").field("is_closed", &self.is_closed()).finish()
    }
}

/// The future of [`from_callback`].
#[must_use = "the callback's value is dropped unless this is awaited"]
pub struct FromCallback<T>(Channel<T>);

impl<T> Future for FromCallback<T> {
    type Output = Result<T, CallbackDropped>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.0.poll_recv(cx).map(|result| result.expect("`from_callback` polled after it ended"))
    }
}

impl<T> Drop for FromCallback<T> {
    fn drop(&mut self) {
        self.0.close();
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

impl_error!(CallbackDropped { _ => "the callback was dropped without being called" });
