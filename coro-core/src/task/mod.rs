//! What a task may have besides its future: a [`Priority`], a name, [`Stats`] and
//! [local values](crate::task_local).
//!
//! A task that asks for none of them allocates nothing for them.

mod builder;
mod local;

use std::string::String;

pub use builder::Builder;
#[doc(hidden)]
pub use local::private;
pub use local::{AccessError, LocalKey, TaskLocalFuture};

use crate::scheduler::{Details, Scheduler};
pub use crate::scheduler::{JoinError, JoinHandle, Measure, Priority, Stats, Timing, spawn};

/// The name of the task that calls this, in a poll or in its future's destructor.
///
/// `None` if it has no name, and outside a task.
///
/// ```
/// use coro_core::{block_on, task};
///
/// let greeter = task::Builder::new().name("greeter").spawn(async { task::name() });
/// assert_eq!(block_on(greeter).unwrap().as_deref(), Some("greeter"));
/// assert_eq!(task::name(), None);
/// ```
pub fn name() -> Option<String> {
    Scheduler::running_details(|details| details.options.name.clone())
}

/// The statistics of the task that calls this. The poll under way is counted, but not yet timed.
///
/// `None` unless the task is [measured](Builder::measure).
pub fn stats() -> Option<Stats> {
    Scheduler::running_details(Details::stats)
}
