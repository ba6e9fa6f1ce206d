//! One step of a run, and how the readable trace shows it.

use core::fmt;
use std::string::String;
use std::vec::Vec;

use super::dump::{DisplayPoint, OneLine, write_tree};
use super::{Frame, TaskId};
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
    Spawn { name: String },
    Resume { at: Option<ResumePoint> },
    Suspend { frames: Vec<Frame> },
    Wake { by: Option<TaskId> },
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
            Self::Wake { .. } => "wake",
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
            Action::Spawn { name } => write!(f, " ({})", OneLine(name))?,
            Action::Resume { at: Some(point) } => write!(f, " at {}", DisplayPoint(point))?,
            Action::Wake { by: Some(task) } => write!(f, " by task {task}")?,
            Action::Finish(ending) => write!(f, " {}", ending.name())?,
            Action::Resume { at: None } | Action::Wake { by: None } | Action::Suspend { .. } => {}
        }
        match self.ready_more {
            0 => writeln!(f, "; ready {:?}", self.ready)?,
            more => writeln!(f, "; ready {:?} and {more} more", self.ready)?,
        }
        match &self.action {
            Action::Suspend { frames } => write_tree(f, frames, "        "),
            _ => Ok(()),
        }
    }
}
