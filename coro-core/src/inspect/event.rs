//! One step of a run, and how the readable trace shows it.

use core::fmt;
use std::string::String;
use std::vec::Vec;

use super::cause::Cause;
use super::dump::{DisplayPoint, OneLine, write_tree};
use super::{Frame, Joins, TaskDump, TaskId};
use crate::ResumePoint;

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub(crate) task: TaskId,
    pub(crate) action: Action,
    /// The front of the ready list after the event.
    pub(crate) ready: Vec<u64>,
    /// The length of the rest.
    pub(crate) ready_more: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Spawn {
        name: String,
        cause: Cause,
        /// Where its future was then, if that is a machine.
        start: Option<ResumePoint>,
        /// Set if the task is older than the recording.
        existing: Option<TaskDump>,
    },
    Resume {
        at: Option<ResumePoint>,
    },
    Suspend {
        frames: Vec<Frame>,
        joins: Joins,
    },
    Wake(Cause),
    Finish(Ending),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Ending {
    Returned,
    Panicked,
    Cancelled,
}

impl Action {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Spawn { .. } => "spawn",
            Self::Resume { .. } => "resume",
            Self::Suspend { .. } => "suspend",
            Self::Wake(_) => "wake",
            Self::Finish(_) => "finish",
        }
    }
}

impl Ending {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Returned => "fulfilled",
            Self::Panicked => "panicked",
            Self::Cancelled => "cancelled",
        }
    }
}

/// The last line of a trace that was cut short.
pub(super) const LIMIT_TRACE: &str =
    "limit   the recording is full, and the run goes on without it\n";

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:7} task {}", self.action.name(), self.task)?;
        match &self.action {
            Action::Spawn { name, cause, .. } => write!(f, " ({}) {cause}", OneLine(name))?,
            Action::Resume { at: Some(point) } => write!(f, " at {}", DisplayPoint(point))?,
            Action::Wake(cause) => write!(f, " {cause}")?,
            Action::Finish(ending) => write!(f, " {}", ending.name())?,
            Action::Resume { at: None } | Action::Suspend { .. } => {}
        }
        match self.ready_more {
            0 => writeln!(f, "; ready {:?}", self.ready)?,
            more => writeln!(f, "; ready {:?} and {more} more", self.ready)?,
        }
        match &self.action {
            Action::Suspend { frames, joins }
            | Action::Spawn { existing: Some(TaskDump { frames, joins, .. }), .. } => {
                write_tree(f, frames, None, joins, "        ")
            }
            _ => Ok(()),
        }
    }
}
