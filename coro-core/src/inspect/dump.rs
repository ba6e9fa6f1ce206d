//! Every task of a scheduler, as an await tree.

use core::fmt::{self, Display};
use std::string::String;
use std::vec::Vec;

use super::print::{OneLine, write_tree};
use super::{Branches, Frame, Joins};

/// The result of [`dump`](super::dump()). Print it with `{}`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dump {
    /// The unfinished tasks, oldest first.
    pub tasks: Vec<TaskDump>,
}

/// One task of a [`Dump`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TaskDump {
    /// The same number as in a recording.
    pub id: TaskId,
    /// The name that it was given, or the function that made its future, or else the future's type.
    pub name: String,
    /// What it is doing.
    pub activity: Activity,
    /// Its outermost machines at its last suspension. A task that is all native has none.
    pub frames: Vec<Frame>,
    /// The tasks that it waits for other than through `frames`, as a native future may.
    pub joins: Joins,
    /// Set if its future is one of our combinators, or polls one other than through `frames`.
    pub branches: Option<Branches>,
}

/// A task's number. Each scheduler counts from 1, and the future of `block_on` counts too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub u64);

/// What an unfinished task is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Activity {
    /// It is in the ready list, and has never been polled.
    NotStarted,
    /// It was woken, and is in the ready list.
    Ready,
    /// Its code is running now.
    Running,
    /// It waits for a wake.
    Waiting,
}

impl Display for Dump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.tasks.is_empty() {
            return writeln!(f, "no tasks");
        }
        self.tasks.iter().try_for_each(|task| task.fmt(f))
    }
}

impl Display for TaskDump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "task {} ({}): {}", self.id, OneLine(&self.name), self.activity)?;
        write_tree(f, &self.frames, &self.joins, self.branches.as_ref(), "")
    }
}

impl Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NotStarted => "not started",
            Self::Ready => "ready",
            Self::Running => "running",
            Self::Waiting => "waiting",
        })
    }
}
