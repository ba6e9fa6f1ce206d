//! Version 1 of the stored format, which `docs/inspect.md` describes.
//!
//! It names each field itself, so that no change to the public types can alter a file by accident.

use std::string::String;
use std::vec::Vec;
use std::{env, format};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::Frame;
use super::event::{Action, Ending, Event};
use super::names::{short_type, task_name};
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
            Action::Spawn { name } => line.serialize_entry("name", name)?,
            Action::Resume { at: Some(at) } => {
                line.serialize_entry("at", &StoredPoint::new(*at))?
            }
            Action::Suspend { frames } => line.serialize_entry("frames", &stored(frames, 0))?,
            Action::Wake { by: Some(task) } => line.serialize_entry("by", &task.0)?,
            Action::Finish(Ending::Returned) => line.serialize_entry("status", "fulfilled")?,
            Action::Finish(cause) => {
                line.serialize_entry("status", "rejected")?;
                line.serialize_entry("cause", cause.name())?;
            }
            Action::Resume { at: None } | Action::Wake { by: None } => {}
        }
        line.end()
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
    }))
}

#[derive(Serialize)]
struct StoredLocal<'a> {
    name: &'static str,
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<&'a str>,
}
