//! Reads a recording: a header, then one event a line.
//!
//! These types are not `coro-core`'s, whose `inspect` feature would then be on for every program
//! that is built together with this one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::source::read_bounded;

const LARGEST_RECORDING_MIB: u64 = 64;
const FORMAT: &str = "coro-recording";
const VERSION: u64 = 1;

pub struct Recording {
    /// The working directory of the run.
    pub directory: PathBuf,
    pub events: Vec<Event>,
    /// Says so if the last line was left out.
    pub notice: Option<String>,
}

/// What the first line has in every version.
#[derive(Deserialize)]
struct Signature {
    format: String,
    version: u64,
}

#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    directory: PathBuf,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Spawn {
        #[serde(flatten)]
        moment: Moment,
        name: String,
        cause: Option<String>,
        by: Option<u64>,
        start: Option<Point>,
        native: Option<bool>,
        existing: Option<String>,
        #[serde(default)]
        frames: Vec<Frame>,
        joins: Option<Joins>,
        branches: Option<Branches>,
    },
    Resume {
        #[serde(flatten)]
        moment: Moment,
        at: Option<Point>,
    },
    Suspend {
        #[serde(flatten)]
        moment: Moment,
        #[serde(default)]
        frames: Vec<Frame>,
        joins: Option<Joins>,
        branches: Option<Branches>,
    },
    Wake {
        #[serde(flatten)]
        moment: Moment,
        cause: Option<String>,
        by: Option<u64>,
        branch: Option<Branch>,
        abort: Option<bool>,
    },
    Finish {
        #[serde(flatten)]
        moment: Moment,
        status: String,
        cause: Option<String>,
        panic: Option<Panic>,
        aborted: Option<Origin>,
        shutdown: Option<bool>,
    },
    Limit,
}

/// Whom an event befell, and the ready list after it.
#[derive(Deserialize, Serialize)]
pub struct Moment {
    task: u64,
    ready: Vec<u64>,
    #[serde(default)]
    ready_more: u64,
}

#[derive(Deserialize, Serialize)]
pub struct Point {
    pub function: String,
    pub state: String,
    pub file: String,
    pub line: usize,
    /// Filled in once the source has been read.
    #[serde(skip_deserializing)]
    pub shown: Option<Shown>,
}

/// Where the page has a point.
#[derive(Clone, Copy, Serialize)]
pub struct Shown {
    pub machine: usize,
    pub arm: usize,
}

#[derive(Deserialize, Serialize)]
pub struct Frame {
    #[serde(flatten)]
    point: Point,
    #[serde(default)]
    locals: Vec<Local>,
    awaits: Option<String>,
    #[serde(default)]
    children: Vec<Frame>,
    joins: Option<Joins>,
    branches: Option<Branches>,
    branch: Option<u64>,
}

/// The futures that a combinator such as `select!` still waits for.
#[derive(Deserialize, Serialize)]
pub struct Branches {
    of: String,
    listed: Vec<Branch>,
    #[serde(default)]
    more: u64,
}

#[derive(Deserialize, Serialize)]
pub struct Branch {
    id: u64,
    source: Option<String>,
    awaits: String,
    joins: Option<Joins>,
    branches: Option<Branches>,
}

/// Who asked for an abort.
#[derive(Deserialize, Serialize)]
pub struct Origin {
    cause: String,
    by: Option<u64>,
}

#[derive(Deserialize, Serialize)]
pub struct Panic {
    message: Option<String>,
    file: Option<String>,
    pub line: Option<usize>,
    /// The text of that line, once the source has been read.
    #[serde(skip_deserializing)]
    pub code: Option<String>,
    /// The page's machine whose source has that line.
    #[serde(skip_deserializing)]
    pub machine: Option<usize>,
}

/// What a recording names in one file.
#[derive(Default)]
pub struct Places<'a> {
    pub points: Vec<&'a mut Point>,
    pub panics: Vec<&'a mut Panic>,
}

/// The tasks whose handles are awaited.
#[derive(Deserialize, Serialize)]
pub struct Joins {
    tasks: Vec<u64>,
    #[serde(default)]
    more: u64,
}

#[derive(Deserialize, Serialize)]
struct Local {
    name: String,
    r#type: String,
    value: Option<String>,
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_bounded(path, LARGEST_RECORDING_MIB)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let lines = (1..).zip(bytes.split(|&byte| byte == b'\n'));
        let lines = lines.map(|(number, text)| Line { path, number, text });
        let mut lines = lines.filter(|line| !line.text.trim_ascii().is_empty());

        let file = path.display();
        let Some(first) = lines.next() else { bail!("{file} is empty, so it is not a recording") };
        let signature = serde_json::from_slice::<Signature>(first.text).ok();
        let Some(Signature { version, .. }) = signature.filter(|found| found.format == FORMAT)
        else {
            bail!("{file}:{}: this is not the header of a recording in UTF-8", first.number);
        };
        ensure!(
            version == VERSION,
            "{file} is a recording of version {version}, and this coro-explain reads version {VERSION}"
        );
        let Header { directory } = first.parse()?;

        let mut lines = Vec::from_iter(lines);
        // A kill or a full disk may end the file in the middle of a line.
        let cut = lines.pop_if(|last| serde_json::from_slice::<IgnoredAny>(last.text).is_err());
        let notice = cut.map(|line| {
            format!("{file}:{}: the last line is cut off, and is left out", line.number)
        });
        let events = lines.iter().map(Line::parse).collect::<Result<Vec<_>>>()?;
        ensure!(!events.is_empty(), "{file} has no events: no task ran while it was recorded");
        Ok(Self { directory, events, notice })
    }

    /// Every place that an event names, by its file.
    pub fn places(&mut self) -> BTreeMap<String, Places<'_>> {
        let mut files = BTreeMap::<String, Places>::new();
        let mut points = Vec::new();
        for event in &mut self.events {
            match event {
                Event::Spawn { start, frames, .. } => {
                    points.extend(start);
                    collect_points(frames, &mut points);
                }
                Event::Resume { at, .. } => points.extend(at),
                Event::Suspend { frames, .. } => collect_points(frames, &mut points),
                Event::Finish { panic: Some(panic), .. } => {
                    if let Some(file) = panic.file.clone() {
                        files.entry(file).or_default().panics.push(panic);
                    }
                }
                _ => {}
            }
        }
        for point in points {
            files.entry(point.file.clone()).or_default().points.push(point);
        }
        files
    }
}

fn collect_points<'a>(frames: &'a mut [Frame], points: &mut Vec<&'a mut Point>) {
    for frame in frames {
        points.push(&mut frame.point);
        collect_points(&mut frame.children, points);
    }
}

struct Line<'a> {
    path: &'a Path,
    number: usize,
    text: &'a [u8],
}

impl<'a> Line<'a> {
    fn parse<T: Deserialize<'a>>(&self) -> Result<T> {
        serde_json::from_slice(self.text.trim_ascii_end()).map_err(|error| {
            let place = format!("{}:{}", self.path.display(), self.number);
            // The parser saw one line, so its own line number would mislead.
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            if cause.starts_with("recursion limit") {
                return anyhow!("{place}: this await tree is over the limit of 62 frames deep");
            }
            anyhow!("{place}: this line is not a valid event: {cause}")
        })
    }
}
