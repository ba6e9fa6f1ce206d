//! Who spawned or woke a task. A waker is not told, so whatever calls wakers leaves word here.

use core::cell::Cell;
use core::fmt;
use std::thread_local;

use super::TaskId;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cause {
    Task(TaskId),
    Timer,
    #[cfg_attr(not(feature = "net"), expect(dead_code))]
    Io,
    Thread,
    /// Code on the scheduler's thread that is none of its tasks.
    Outside,
}

thread_local! {
    static CURRENT: Cell<Cause> = const { Cell::new(Cause::Outside) };
}

impl Cause {
    /// Makes this the thread's cause until the guard drops.
    pub(crate) fn enter(self) -> EnterGuard {
        EnterGuard(CURRENT.replace(self))
    }

    /// Ids are per scheduler, so each says which of its own tasks is `running`.
    pub(super) fn current(running: Option<TaskId>) -> Self {
        match (CURRENT.get(), running) {
            (Self::Outside, Some(task)) => Self::Task(task),
            (cause, _) => cause,
        }
    }
}

/// Holds the cause to go back to.
pub(crate) struct EnterGuard(Cause);

impl Drop for EnterGuard {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Task(task) => write!(f, "by task {task}"),
            Self::Timer => f.write_str("by a timer"),
            Self::Io => f.write_str("by I/O"),
            Self::Thread => f.write_str("by another thread"),
            Self::Outside => f.write_str("from outside"),
        }
    }
}
