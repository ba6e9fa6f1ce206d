//! Starting, stopping, printing and saving a recording.

use core::cell::RefCell;
use core::fmt;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::string::String;
use std::vec::Vec;

use super::event::{Event, LIMIT_TRACE};
use super::file::RecordingFile;
use super::json::{LIMIT_LINE, event_line};
use super::session::Session;

/// A recording in progress, from [`record`](super::record). Dropping it stops the recording.
#[derive(Debug)]
#[must_use = "dropping a recorder stops it"]
pub struct Recorder(pub(super) Rc<RefCell<Session>>);

impl Recorder {
    /// The size, as JSON Lines, at which a recording ends unless told otherwise: 16 MiB.
    pub const DEFAULT_LIMIT: u64 = 16 << 20;

    /// Writes the events so far to a file, and each later one as it happens. The file is then
    /// whole even if the program is killed. It takes the place of any earlier file of this recorder.
    ///
    /// If a later write fails, the cause goes to standard error, and recording goes on in memory.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or another recording is writing to it.
    pub fn stream_to(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let file = RecordingFile::create(path.as_ref())?;
        self.0.borrow_mut().stream_to(file)
    }

    /// Ends the recording. The scheduler may already be gone.
    pub fn stop(self) -> Recording {
        Rc::into_inner(self.0)
            .expect("its scheduler has only a weak reference")
            .into_inner()
            .recording
    }
}

/// A recorded run, from [`Recorder::stop`]. `{}` prints it as a readable trace.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(super) header: String,
    pub(super) events: Vec<Event>,
    pub(super) reached_limit: bool,
}

impl Recording {
    /// Whether the size limit cut it short.
    pub fn reached_limit(&self) -> bool {
        self.reached_limit
    }

    /// The text that [`save`](Self::save) writes.
    pub fn to_json_lines(&self) -> String {
        let mut text = self.header.clone();
        text.extend(self.events.iter().map(event_line));
        text.extend(self.reached_limit.then_some(LIMIT_LINE));
        text
    }

    /// Writes it as JSON Lines, which `coro-explain --replay` opens.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or another recording is writing to it.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        RecordingFile::create(path.as_ref())?.append(&self.to_json_lines())
    }
}

impl fmt::Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.events.iter().try_for_each(|event| event.fmt(f))?;
        f.write_str(if self.reached_limit { LIMIT_TRACE } else { "" })
    }
}
