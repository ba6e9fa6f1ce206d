//! Every task of a scheduler, as an await tree.

use core::fmt::{self, Display, Write};
use std::string::String;
use std::vec::Vec;

use super::Frame;
use super::names::{short_type, task_name};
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
        write_tree(f, &self.frames, "")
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

/// Writes `frames` as branches, with `margin` before each line.
pub(super) fn write_tree(
    f: &mut fmt::Formatter<'_>,
    frames: &[Frame],
    margin: &str,
) -> fmt::Result {
    for (index, frame) in frames.iter().enumerate() {
        let (branch, trunk) =
            if index + 1 == frames.len() { ("└─", "   ") } else { ("├─", "│  ") };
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
        match frame.awaits {
            Some(leaf) if frame.children.is_empty() => {
                writeln!(f, "{margin}└─ {}", task_name(leaf))?;
            }
            _ => write_tree(f, &frame.children, &margin)?,
        }
    }
    Ok(())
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
