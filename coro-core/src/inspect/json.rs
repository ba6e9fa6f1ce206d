//! Version 1 of the stored format, which `docs/inspect.md` describes.
//!
//! It names each field itself, so that no change to the public types can alter a file by accident.

use std::string::String;
use std::vec::Vec;
use std::{env, format};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::branch::BranchName;
use super::cause::Cause;
use super::event::{Action, Ending, Event};
use super::names::{short_type, task_name};
use super::panics::Panic;
use super::{Activity, Branches, Frame, Joins};
use crate::ResumePoint;

pub(super) const LIMIT_LINE: &str = "{\"event\":\"limit\"}\n";

pub(super) fn header_line() -> String {
    let directory = env::current_dir().unwrap_or_default();
    let directory = to_json(&directory.to_string_lossy());
    format!(r#"{{"format":"coro-recording","version":1,"directory":{directory}}}"#) + "\n"
}

pub(super) fn event_line(event: &Event) -> String {
    to_json(event) + "\n"
}

/// `serde_json` would add `PartialEq` impls to the user's program, and `numbers == []` would stop compiling.
fn to_json(value: &impl Serialize) -> String {
    serde_json_wasm::to_string(value).expect("it is only text, numbers and lists")
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut line = serializer.serialize_map(None)?;
        line.serialize_entry("event", self.action.name())?;
        line.serialize_entry("task", &self.task.0)?;
        line.serialize_entry("ready", &self.ready)?;
        if self.ready_more > 0 {
            line.serialize_entry("ready_more", &self.ready_more)?;
        }
        match &self.action {
            Action::Spawn { name, cause, start, existing } => {
                line.serialize_entry("name", name)?;
                write_cause(&mut line, *cause)?;
                match start {
                    Some(start) => line.serialize_entry("start", &StoredPoint::new(*start))?,
                    None => line.serialize_entry("native", &true)?,
                }
                if let Some(task) = existing {
                    line.serialize_entry("existing", activity_name(task.activity))?;
                    write_suspension(&mut line, &task.frames, &task.joins, &task.branches)?;
                }
            }
            Action::Resume { at: Some(at) } => {
                line.serialize_entry("at", &StoredPoint::new(*at))?
            }
            Action::Suspend { frames, joins, branches } => {
                write_suspension(&mut line, frames, joins, branches)?
            }
            Action::Wake { cause, branch, is_abort } => {
                write_cause(&mut line, *cause)?;
                if let Some(BranchName { id, source, awaits }) = branch {
                    let (id, source, awaits) = (id.0, source.as_deref(), task_name(awaits));
                    let branch = StoredBranch { id, source, awaits, joins: None, branches: None };
                    line.serialize_entry("branch", &branch)?;
                }
                if *is_abort {
                    line.serialize_entry("abort", &true)?;
                }
            }
            Action::Finish(Ending::Returned) => line.serialize_entry("status", "fulfilled")?,
            Action::Finish(ending) => {
                line.serialize_entry("status", "rejected")?;
                line.serialize_entry("cause", ending.name())?;
                match ending {
                    Ending::Panicked(panic) => {
                        line.serialize_entry("panic", &StoredPanic::new(panic))?
                    }
                    Ending::Cancelled(Some(cause)) => line.serialize_entry("aborted", cause)?,
                    Ending::ShutDown => line.serialize_entry("shutdown", &true)?,
                    Ending::Cancelled(None) | Ending::Returned => {}
                }
            }
            Action::Resume { at: None } => {}
        }
        line.end()
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        write_cause(&mut fields, *self)?;
        fields.end()
    }
}

fn write_cause<M: SerializeMap>(line: &mut M, cause: Cause) -> Result<(), M::Error> {
    let name = match cause {
        Cause::Task(task) => {
            line.serialize_entry("by", &task.0)?;
            "task"
        }
        Cause::Timer => "timer",
        Cause::Io => "io",
        Cause::Thread => "thread",
        Cause::Outside => "outside",
    };
    line.serialize_entry("cause", name)
}

fn write_suspension<M: SerializeMap>(
    line: &mut M,
    frames: &[Frame],
    joins: &Joins,
    branches: &Option<Branches>,
) -> Result<(), M::Error> {
    line.serialize_entry("frames", &stored(frames, 0))?;
    if let Some(branches) = StoredBranches::new(branches, 0) {
        line.serialize_entry("branches", &branches)?;
    }
    StoredJoins::new(joins).map_or(Ok(()), |joins| line.serialize_entry("joins", &joins))
}

fn activity_name(activity: Activity) -> &'static str {
    match activity {
        Activity::NotStarted => "not started",
        Activity::Ready => "ready",
        Activity::Running => "running",
        Activity::Waiting => "waiting",
    }
}

#[derive(Serialize)]
struct StoredJoins {
    tasks: Vec<u64>,
    more: usize,
}

impl StoredJoins {
    fn new(Joins { tasks, more }: &Joins) -> Option<Self> {
        let tasks = Vec::from_iter(tasks.iter().map(|task| task.0));
        (!tasks.is_empty()).then_some(Self { tasks, more: *more })
    }
}

#[derive(Serialize)]
struct StoredPoint {
    function: &'static str,
    state: &'static str,
    file: &'static str,
    line: u32,
}

impl StoredPoint {
    fn new(ResumePoint { function, state, file, line, .. }: ResumePoint) -> Self {
        Self { function, state, file, line }
    }
}

#[derive(Serialize)]
struct StoredFrame<'a> {
    #[serde(flatten)]
    point: StoredPoint,
    locals: Vec<StoredLocal<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    awaits: Option<String>,
    children: Vec<StoredFrame<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    joins: Option<StoredJoins>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branches: Option<StoredBranches<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<u64>,
}

/// JSON readers limit nesting, commonly to 128 levels, and each frame takes two.
const MAX_DEPTH: usize = 60;

fn stored(frames: &[Frame], depth: usize) -> Vec<StoredFrame<'_>> {
    let kept = if depth < MAX_DEPTH { frames } else { &[] };
    Vec::from_iter(kept.iter().map(|frame| StoredFrame {
        point: StoredPoint::new(frame.point),
        locals: Vec::from_iter(frame.locals.iter().map(|local| StoredLocal {
            name: local.name,
            r#type: short_type(local.type_name),
            value: local.value.as_deref(),
        })),
        awaits: awaited_name(frame.awaits, &frame.branches),
        children: stored(&frame.children, depth + 1),
        joins: StoredJoins::new(&frame.joins),
        branches: StoredBranches::new(&frame.branches, depth + 1),
        branch: frame.branch.map(|id| id.0),
    }))
}

#[derive(Serialize)]
struct StoredLocal<'a> {
    name: &'static str,
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<&'a str>,
}

/// A combinator goes by its name, since its type spells out every branch.
fn awaited_name(awaits: Option<&str>, branches: &Option<Branches>) -> Option<String> {
    branches.as_ref().map(|it| it.combinator.into()).or_else(|| awaits.map(task_name))
}

#[derive(Serialize)]
struct StoredBranches<'a> {
    of: &'static str,
    listed: Vec<StoredBranch<'a>>,
    more: usize,
}

#[derive(Serialize)]
struct StoredBranch<'a> {
    id: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    awaits: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    joins: Option<StoredJoins>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branches: Option<StoredBranches<'a>>,
}

impl<'a> StoredBranches<'a> {
    /// They take three levels of JSON, and so count as two frames.
    fn new(branches: &'a Option<Branches>, depth: usize) -> Option<Self> {
        let Branches { combinator, listed, more } =
            branches.as_ref().filter(|_| depth < MAX_DEPTH)?;
        let listed = listed.iter().map(|branch| StoredBranch {
            id: branch.id.0,
            source: branch.source.as_deref(),
            awaits: awaited_name(Some(branch.awaits), &branch.branches).unwrap_or_default(),
            joins: StoredJoins::new(&branch.joins),
            branches: Self::new(&branch.branches, depth + 2),
        });
        Some(Self { of: combinator, listed: listed.collect(), more: *more })
    }
}

#[derive(Serialize)]
struct StoredPanic<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

impl<'a> StoredPanic<'a> {
    fn new(Panic { message, place }: &'a Panic) -> Self {
        Self {
            message: message.as_deref(),
            file: place.as_ref().map(|place| place.file.as_str()),
            line: place.as_ref().map(|place| place.line),
        }
    }
}
