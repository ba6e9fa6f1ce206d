//! One step of a run, and how the readable trace shows it.

use core::fmt;
use std::string::String;
use std::vec::Vec;

use super::branch::BranchName;
use super::cause::Cause;
use super::names::task_name;
use super::panics::{Panic, Place};
use super::print::{DisplayPoint, OneLine, write_tree};
use super::{Branches, Frame, Joins, TaskDump, TaskId};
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
        branches: Option<Branches>,
    },
    Wake {
        cause: Cause,
        branch: Option<BranchName>,
        /// It is to be dropped at its next turn.
        is_abort: bool,
    },
    Finish(Ending),
}

#[derive(Clone, Debug)]
pub(crate) enum Ending {
    Returned,
    Panicked(Panic),
    /// Has who aborted it, if anyone did.
    Cancelled(Option<Cause>),
    /// It was dropped with its scheduler.
    ShutDown,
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
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Returned => "fulfilled",
            Self::Panicked(_) => "panicked",
            Self::Cancelled(_) | Self::ShutDown => "cancelled",
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        match self {
            Self::Panicked(Panic { message, place }) => {
                if let Some(Place { file, line }) = place {
                    write!(f, " at {}:{line}", OneLine(file))?;
                }
                message.as_ref().map_or(Ok(()), |message| write!(f, ": {}", OneLine(message)))
            }
            Self::Cancelled(Some(cause)) => write!(f, " {cause}"),
            Self::Cancelled(None) | Self::ShutDown | Self::Returned => Ok(()),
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
            Action::Wake { cause, is_abort: true, .. } => write!(f, " {cause}, to abort it")?,
            Action::Wake { cause, branch: None, .. } => write!(f, " {cause}")?,
            Action::Wake { cause, branch: Some(BranchName { source, awaits, .. }), .. } => {
                let name = source.clone().unwrap_or_else(|| task_name(awaits));
                write!(f, " {cause}, for {}", OneLine(&name))?
            }
            Action::Finish(ending) => write!(f, " {ending}")?,
            Action::Resume { at: None } | Action::Suspend { .. } => {}
        }
        match self.ready_more {
            0 => writeln!(f, "; ready {:?}", self.ready)?,
            more => writeln!(f, "; ready {:?} and {more} more", self.ready)?,
        }
        match &self.action {
            Action::Suspend { frames, joins, branches }
            | Action::Spawn { existing: Some(TaskDump { frames, joins, branches, .. }), .. } => {
                write_tree(f, frames, joins, branches.as_ref(), "        ")
            }
            _ => Ok(()),
        }
    }
}
