//! Version 1 of the stored format, which `docs/inspect.md` describes.
//!
//! It names each field itself, so that no change to the public types can alter a file by accident.

use std::string::String;
use std::vec::Vec;
use std::{env, format};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::cause::Cause;
use super::event::{Action, Ending, Event};
use super::names::{short_type, task_name};
use super::{Activity, Frame, Joins};
use crate::ResumePoint;

pub(super) const LIMIT_LINE: &str = "{\"event\":\"limit\"}\n";

pub(super) fn header_line() -> String {
    let directory = env::current_dir().unwrap_or_default();
    let directory = serde_json::Value::from(directory.to_string_lossy());
    format!(r#"{{"format":"coro-recording","version":1,"directory":{directory}}}"#) + "\n"
}

pub(super) fn event_line(event: &Event) -> String {
    serde_json::to_string(event).expect("an event is only text, numbers and lists") + "\n"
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
                    write_suspension(&mut line, &task.frames, &task.joins)?;
                }
            }
            Action::Resume { at: Some(at) } => {
                line.serialize_entry("at", &StoredPoint::new(*at))?
            }
            Action::Suspend { frames, joins } => write_suspension(&mut line, frames, joins)?,
            Action::Wake(cause) => write_cause(&mut line, *cause)?,
            Action::Finish(Ending::Returned) => line.serialize_entry("status", "fulfilled")?,
            Action::Finish(cause) => {
                line.serialize_entry("status", "rejected")?;
                line.serialize_entry("cause", cause.name())?;
            }
            Action::Resume { at: None } => {}
        }
        line.end()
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
) -> Result<(), M::Error> {
    line.serialize_entry("frames", &stored(frames, 0))?;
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
        awaits: frame.awaits.map(task_name),
        children: stored(&frame.children, depth + 1),
        joins: StoredJoins::new(&frame.joins),
    }))
}

#[derive(Serialize)]
struct StoredLocal<'a> {
    name: &'static str,
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<&'a str>,
}
