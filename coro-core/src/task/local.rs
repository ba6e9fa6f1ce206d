//! Task-local values.
//!
//! The scheduler knows nothing of them. A wrapper of the future keeps the value, and swaps it into a
//! thread-local for the length of each poll.

use core::cell::RefCell;
use core::fmt;
use core::mem::{self, ManuallyDrop};
use core::pin::Pin;
use core::task::{Context, Poll};
use std::thread;

use pin_project_lite::pin_project;

use crate::error::impl_error;
use crate::future::watch::{Walk, Walked, walked};

/// Declares [`LocalKey`](crate::task::LocalKey)s: statics whose value belongs to a future.
///
/// ```
/// coro_core::task_local! {
///     static REQUEST: u32;
///     pub static USER: String;
/// }
///
/// let handler = REQUEST.scope(7, async { REQUEST.get() + 1 });
/// assert_eq!(coro_core::block_on(handler), 8);
/// assert!(USER.try_with(String::len).is_err());
/// ```
#[macro_export]
macro_rules! task_local {
    ($($(#[$meta:meta])* $visibility:vis static $name:ident: $type:ty);* $(;)?) => {$(
        $(#[$meta])*
        $visibility static $name: $crate::task::LocalKey<$type> = {
            $crate::task::private::thread_local! {
                static __SLOT: $crate::task::private::Slot<$type> =
                    const { $crate::task::private::empty_slot() };
            }
            $crate::task::private::key(__SLOT)
        };
    )*};
}

/// What `task_local!` expands to.
pub mod private {
    pub use std::thread_local;

    use super::{LocalKey, ManuallyDrop, RefCell, thread};

    /// Empty between polls, so it needs no destructor. Without one it is still there when an ending
    /// thread drops its tasks.
    pub type Slot<T> = ManuallyDrop<RefCell<Option<T>>>;

    /// The start of a key's thread-local.
    pub const fn empty_slot<T>() -> Slot<T> {
        ManuallyDrop::new(RefCell::new(None))
    }

    /// The key to that thread-local.
    pub const fn key<T>(slot: thread::LocalKey<Slot<T>>) -> LocalKey<T> {
        LocalKey(slot)
    }
}

/// The key to a task-local value, from [`task_local!`](crate::task_local).
///
/// A task that is spawned inside a scope does not inherit the value.
pub struct LocalKey<T: 'static>(thread::LocalKey<private::Slot<T>>);

const BORROWED: &str = "cannot enter a task-local's scope inside `with` on the same key";

impl<T> LocalKey<T> {
    /// Gives the key this value while `future` is polled, and while it is dropped.
    ///
    /// # Panics
    ///
    /// The returned future does if it is polled inside [`with`](Self::with) on the same key.
    ///
    /// # Cancellation
    ///
    /// `future` is dropped first, and then the value.
    pub fn scope<F: IntoFuture>(
        &'static self,
        value: T,
        future: F,
    ) -> TaskLocalFuture<T, F::IntoFuture> {
        walked(TaskLocalFuture {
            key: self,
            value: Some(value),
            future: Some(future.into_future()),
        })
    }

    /// Gives the key this value while `body` runs.
    ///
    /// # Panics
    ///
    /// Inside [`with`](Self::with) on the same key.
    #[track_caller]
    pub fn sync_scope<R>(&'static self, value: T, body: impl FnOnce() -> R) -> R {
        self.lend(&mut Some(value), body).expect(BORROWED)
    }

    /// Lends the value of the innermost scope.
    ///
    /// # Panics
    ///
    /// Outside any scope of this key.
    #[track_caller]
    pub fn with<R>(&'static self, read: impl FnOnce(&T) -> R) -> R {
        match self.try_with(read) {
            Ok(result) => result,
            Err(error) => panic!("{error}"),
        }
    }

    /// Like [`with`](Self::with), but outside any scope it is an error.
    pub fn try_with<R>(&'static self, read: impl FnOnce(&T) -> R) -> Result<R, AccessError> {
        self.0.with(|slot| slot.borrow().as_ref().map(read)).ok_or(AccessError)
    }

    /// Runs `body` with `value` in the slot. `None` if the slot is borrowed.
    fn lend<R>(&'static self, value: &mut Option<T>, body: impl FnOnce() -> R) -> Option<R> {
        struct SwapBack<'a, T>(&'a RefCell<Option<T>>, &'a mut Option<T>);

        impl<T> Drop for SwapBack<'_, T> {
            fn drop(&mut self) {
                mem::swap(&mut *self.0.borrow_mut(), self.1);
            }
        }

        self.0.with(|slot| {
            mem::swap(&mut *slot.try_borrow_mut().ok()?, value);
            let _swap_back = SwapBack(slot, value);
            Some(body())
        })
    }
}

impl<T: Clone> LocalKey<T> {
    /// A clone of the value.
    ///
    /// # Panics
    ///
    /// Outside any scope of this key.
    #[track_caller]
    pub fn get(&'static self) -> T {
        self.with(T::clone)
    }

    /// Like [`get`](Self::get), but outside any scope it is an error.
    pub fn try_get(&'static self) -> Result<T, AccessError> {
        self.try_with(T::clone)
    }
}

impl<T> fmt::Debug for LocalKey<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LocalKey").finish_non_exhaustive()
    }
}

pin_project! {
    /// A future with a task-local value, from [`LocalKey::scope`].
    #[must_use = "a future does nothing unless it is awaited"]
    pub struct TaskLocalFuture<T: 'static, F> {
        key: &'static LocalKey<T>,
        #[pin]
        future: Option<F>,
        value: Option<T>,
    }

    impl<T: 'static, F> PinnedDrop for TaskLocalFuture<T, F> {
        fn drop(this: Pin<&mut Self>) {
            let mut this = this.project();
            // If the slot is borrowed, the future is dropped as a field, without the value.
            this.key.lend(this.value, || this.future.set(None));
        }
    }
}

impl<T, F> TaskLocalFuture<T, F> {
    /// Takes the value out, before or after the future has ended. Later polls find the key unset.
    pub fn take_value(self: Pin<&mut Self>) -> Option<T> {
        self.project().value.take()
    }
}

impl<T, F: Future> Future for TaskLocalFuture<T, F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let mut this = self.project();
        let poll = || {
            let future = this.future.as_mut().as_pin_mut();
            let poll = future.expect("`TaskLocalFuture` polled after it ended").poll(cx);
            if poll.is_ready() {
                this.future.set(None);
            }
            poll
        };
        this.key.lend(this.value, poll).expect(BORROWED)
    }
}

impl<T, F> Walked for TaskLocalFuture<T, F> {
    fn walk(&self, walk: &mut Walk<'_>) {
        walk.children(&self.future);
    }
}

impl<T: fmt::Debug, F> fmt::Debug for TaskLocalFuture<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TaskLocalFuture").field("value", &self.value).finish_non_exhaustive()
    }
}

/// A task-local was read outside any of its scopes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AccessError;

impl_error!(AccessError { _ => "the task-local value is not set: read it inside the key's `scope`" });
