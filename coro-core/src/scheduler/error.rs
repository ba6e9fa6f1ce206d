//! How a task fails.

use core::any::Any;
use core::fmt;
use std::boxed::Box;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::string::String;
use std::sync::{Mutex, PoisonError};

use crate::contain::contain_panic;
use crate::driver::lock;

type Payload = Box<dyn Any + Send>;

/// Why a task gave no value: it panicked, or it was cancelled.
///
/// ```
/// use coro_core::{block_on, spawn};
///
/// let error = block_on(spawn(async { panic!("no disk") })).unwrap_err();
/// assert!(error.is_panic());
/// assert_eq!(error.to_string(), "task panicked: no disk");
/// ```
pub struct JoinError {
    /// The box is never null, so a `Result<(), JoinError>` is one word. The mutex makes the error `Sync`.
    panic: Box<Option<Mutex<Payload>>>,
}

impl JoinError {
    pub(crate) fn cancelled() -> Self {
        Self { panic: Box::new(None) }
    }

    pub(crate) fn panicked(payload: Payload) -> Self {
        #[cfg(feature = "inspect")]
        crate::inspect::panics::note_caught(&*payload);
        Self { panic: Box::new(Some(Mutex::new(payload))) }
    }

    /// Whether the task was aborted, or dropped with its scheduler or pool.
    pub fn is_cancelled(&self) -> bool {
        self.panic.is_none()
    }

    /// Whether the task panicked, in a poll or in its future's destructor.
    pub fn is_panic(&self) -> bool {
        self.panic.is_some()
    }

    /// What the task panicked with, for [`std::panic::resume_unwind`].
    ///
    /// # Panics
    ///
    /// If the task was cancelled.
    #[track_caller]
    pub fn into_panic(self) -> Box<dyn Any + Send> {
        self.try_into_panic().expect("the task did not panic")
    }

    /// What the task panicked with, or this error back if it was cancelled.
    pub fn try_into_panic(mut self) -> Result<Box<dyn Any + Send>, Self> {
        match self.panic.take() {
            Some(payload) => Ok(payload.into_inner().unwrap_or_else(PoisonError::into_inner)),
            None => Err(self),
        }
    }
}

/// The text of a `panic!`.
pub(crate) fn panic_message(payload: &(dyn Any + Send)) -> Option<&str> {
    let literal = payload.downcast_ref::<&str>().copied();
    literal.or_else(|| payload.downcast_ref().map(String::as_str))
}

/// Runs the destructor of a task's future. A panic in it becomes the task's result, unless that is a
/// panic already: the first one explains the failure.
#[inline]
pub(crate) fn drop_future<T>(result: &mut Result<T, JoinError>, destructor: impl FnOnce()) {
    if let Err(payload) = catch_unwind(AssertUnwindSafe(destructor)) {
        let mut discarded = Err(JoinError::panicked(payload));
        if !result.as_ref().is_err_and(JoinError::is_panic) {
            core::mem::swap(result, &mut discarded);
        }
        contain_panic(|| drop(discarded));
    }
}

impl fmt::Display for JoinError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(payload) = &*self.panic else {
            return f.write_str("task was cancelled");
        };
        match panic_message(&**lock(payload)) {
            Some(message) => write!(f, "task panicked: {message}"),
            None => f.write_str("task panicked"),
        }
    }
}

impl fmt::Debug for JoinError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "JoinError({self})")
    }
}

impl core::error::Error for JoinError {}
