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
    /// The ready list after the event.
    pub(crate) ready: Ready,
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

/// The front of the ready list, so that an event costs the same however many tasks there are.
#[derive(Clone, Debug)]
pub(crate) struct Ready {
    pub(super) first: Vec<TaskId>,
    pub(super) more: u64,
}

impl Ready {
    const MOST_LISTED: usize = 64;

    pub(crate) fn new(tasks: impl Iterator<Item = TaskId>, count: u64) -> Self {
        let first: Vec<_> = tasks.take(Self::MOST_LISTED).collect();
        Self { more: count - first.len() as u64, first }
    }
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
    pub(super) fn status(self) -> &'static str {
        match self {
            Self::Returned => "fulfilled",
            Self::Panicked | Self::Cancelled => "rejected",
        }
    }

    pub(super) fn cause(self) -> Option<&'static str> {
        match self {
            Self::Returned => None,
            Self::Panicked => Some("panicked"),
            Self::Cancelled => Some("cancelled"),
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
            Action::Finish(ending) => write!(f, " {}", ending.cause().unwrap_or(ending.status()))?,
            Action::Resume { at: None } | Action::Wake { by: None } | Action::Suspend { .. } => {}
        }
        writeln!(f, "; ready {}", self.ready)?;
        match &self.action {
            Action::Suspend { frames } => write_tree(f, frames, "        "),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Ready {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.first.iter().map(|task| task.0)).finish()?;
        match self.more {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}
