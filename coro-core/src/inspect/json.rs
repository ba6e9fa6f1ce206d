//! Version 1 of the stored format, which `docs/inspect.md` describes.
//!
//! It has types of its own, so that no change to the public ones can alter a file by accident.

use std::env;
use std::string::{String, ToString};
use std::vec::Vec;

use serde::Serialize;

use super::Frame;
use super::event::{Action, Event};
use super::names::{short_type, task_name};
use crate::ResumePoint;

pub(super) const LIMIT_LINE: &str = "{\"event\":\"limit\"}\n";

pub(super) fn header_line() -> String {
    let directory = env::current_dir().unwrap_or_default().display().to_string();
    line(&StoredHeader { format: "coro-recording", version: 1, directory })
}

pub(super) fn event_line(event: &Event) -> String {
    line(&StoredEvent {
        event: event.action.name(),
        task: event.task.0,
        ready: event.ready.first.iter().map(|task| task.0).collect(),
        ready_more: Some(event.ready.more).filter(|&more| more > 0),
        detail: match &event.action {
            Action::Spawn { name } => Detail::Spawn { name },
            Action::Resume { at } => Detail::Resume { at: at.map(StoredPoint::new) },
            Action::Suspend { frames } => Detail::Suspend { frames: StoredFrame::all(frames, 0) },
            Action::Wake { by } => Detail::Wake { by: by.map(|task| task.0) },
            Action::Finish(end) => Detail::Finish { status: end.status(), cause: end.cause() },
        },
    })
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types are only text, numbers and lists") + "\n"
}

#[derive(Serialize)]
struct StoredHeader {
    format: &'static str,
    version: u32,
    directory: String,
}

#[derive(Serialize)]
struct StoredEvent<'a> {
    event: &'static str,
    task: u64,
    ready: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ready_more: Option<u64>,
    #[serde(flatten)]
    detail: Detail<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Detail<'a> {
    Spawn {
        name: &'a str,
    },
    Resume {
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<StoredPoint>,
    },
    Suspend {
        frames: Vec<StoredFrame<'a>>,
    },
    Wake {
        #[serde(skip_serializing_if = "Option::is_none")]
        by: Option<u64>,
    },
    Finish {
        status: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        cause: Option<&'static str>,
    },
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

impl<'a> StoredFrame<'a> {
    /// JSON readers limit nesting, commonly to 128 levels, and each frame takes two.
    const DEEPEST: usize = 60;

    fn all(frames: &'a [Frame], depth: usize) -> Vec<Self> {
        let kept = if depth < Self::DEEPEST { frames } else { &[] };
        kept.iter().map(|frame| Self::new(frame, depth)).collect()
    }

    fn new(frame: &'a Frame, depth: usize) -> Self {
        let locals = frame.locals.iter().map(|local| StoredLocal {
            name: local.name,
            r#type: short_type(local.type_name),
            value: local.value.as_deref(),
        });
        Self {
            point: StoredPoint::new(frame.point),
            locals: locals.collect(),
            awaits: frame.awaits.map(task_name),
            children: Self::all(&frame.children, depth + 1),
        }
    }
}

#[derive(Serialize)]
struct StoredLocal<'a> {
    name: &'static str,
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<&'a str>,
}
