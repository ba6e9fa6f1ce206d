//! Every task of a scheduler, as an await tree.

use core::fmt::{self, Display, Write};
use std::string::String;
use std::vec::Vec;

use super::names::{short_type, task_name};
use super::{Frame, Joins};
use crate::ResumePoint;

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
        write_tree(f, &self.frames, None, &self.joins, "")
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

/// Writes `frames` as branches, and then any leaf, with `margin` before each line.
pub(super) fn write_tree(
    f: &mut fmt::Formatter<'_>,
    frames: &[Frame],
    awaits: Option<&str>,
    joins: &Joins,
    margin: &str,
) -> fmt::Result {
    let leaf = awaits.filter(|_| frames.is_empty());
    let leaf = leaf.or((!joins.tasks.is_empty()).then_some("JoinHandle"));
    for (index, frame) in frames.iter().enumerate() {
        let (branch, trunk) = if index + 1 == frames.len() && leaf.is_none() {
            ("└─", "   ")
        } else {
            ("├─", "│  ")
        };
        writeln!(f, "{margin}{branch} {}", DisplayPoint(&frame.point))?;
        let margin = [margin, trunk].concat();
        let trunk = if frame.awaits.is_some() { "│ " } else { "  " };
        for local in &frame.locals {
            write!(f, "{margin}{trunk} {}", local.name)?;
            match &local.value {
                Some(value) => writeln!(f, " = {}", OneLine(value))?,
                None => writeln!(f, ": {}", short_type(local.type_name))?,
            }
        }
        write_tree(f, &frame.children, frame.awaits, &frame.joins, &margin)?;
    }
    let Some(leaf) = leaf else { return Ok(()) };
    write!(f, "{margin}└─ {}", task_name(leaf))?;
    for (index, task) in joins.tasks.iter().enumerate() {
        write!(f, "{} task {task}", if index == 0 { " for" } else { "," })?;
    }
    match joins.more {
        0 => writeln!(f),
        more => writeln!(f, " and {more} more"),
    }
}

/// A resume point, as dumps and traces show it.
pub(super) struct DisplayPoint<'a>(pub(super) &'a ResumePoint);

impl Display for DisplayPoint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ResumePoint { function, state, file, line, .. } = self.0;
        write!(f, "{function} in {state}, {}:{line}", OneLine(file))
    }
}

/// Text that cannot break the line, reorder it or steer a terminal. A `Debug` may write anything.
pub(super) struct OneLine<'a>(pub(super) &'a str);

impl Display for OneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| {
            let steers = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            match steers || character.is_control() {
                true => write!(f, "{}", character.escape_default()),
                false => f.write_char(character),
            }
        })
    }
}
