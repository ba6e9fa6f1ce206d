//! Starting, stopping, printing and saving a recording.

use core::cell::RefCell;
use core::fmt;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::string::String;
use std::vec::Vec;

use super::environment;
use super::event::{Event, LIMIT_TRACE};
use super::file::RecordingFile;
use super::json::{LIMIT_LINE, event_line};
use super::tape::Tape;
use crate::{ResumePoint, Scheduler};

/// Starts to record the [current](Scheduler::with_current) scheduler: each spawn, resume, suspend,
/// wake and finish, with the ready list after it.
///
/// Tasks that are already there come first, each as a spawn. To record a program without changing
/// it, set `CORO_RECORD` to a path, or to `-` for a trace on standard error.
///
/// ```
/// let recorder = coro_core::inspect::record();
/// coro_core::block_on(std::future::ready(()));
/// assert_eq!(
///     recorder.stop().to_string(),
///     "spawn   task 1 (Ready<()>); ready []\n\
///      resume  task 1; ready []\n\
///      finish  task 1 fulfilled; ready []\n"
/// );
/// ```
pub fn record() -> Recorder {
    Scheduler::with_current(Scheduler::record)
}

/// A recording in progress, from [`record`]. Dropping it stops the recording.
#[derive(Debug)]
#[must_use = "dropping a recorder stops it"]
pub struct Recorder(Rc<RefCell<Option<Tape>>>);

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
        self.0.borrow_mut().as_mut().expect(STOPS_ONCE).stream_to(file)
    }

    /// Ends the recording. The scheduler may already be gone.
    pub fn stop(self) -> Recording {
        self.0.take().expect(STOPS_ONCE).recording
    }
}

const STOPS_ONCE: &str = "only the end of a recorder takes its tape";

impl Drop for Recorder {
    fn drop(&mut self) {
        self.0.take();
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

/// The recordings that one scheduler feeds. A stopped one has left its place empty.
#[derive(Default)]
pub(crate) struct Tapes(RefCell<Vec<Rc<RefCell<Option<Tape>>>>>);

impl Tapes {
    /// # Panics
    ///
    /// If the environment asks for a recording that cannot be made.
    pub(crate) fn add_from_environment(&self) {
        match environment::tape() {
            Ok(Some(tape)) => drop(self.add(tape)),
            Ok(None) => {}
            Err(error) => panic!("CORO_RECORD is set, but: {error}"),
        }
    }

    pub(crate) fn add_recorder(&self, limit: u64, first: impl Iterator<Item = Event>) -> Recorder {
        let mut tape = Tape::in_memory(limit);
        first.for_each(|event| tape.record(&event));
        Recorder(self.add(tape))
    }

    /// Makes the event only if something is recording.
    pub(crate) fn record(&self, event: impl FnOnce() -> Event) {
        let mut tapes = self.0.borrow_mut();
        tapes.retain(|tape| tape.borrow().is_some());
        if tapes.iter().any(|tape| tape.borrow().as_ref().is_some_and(Tape::is_recording)) {
            drop(tapes);
            let event = event();
            self.each(|tape| tape.record(&event));
        }
    }

    pub(crate) fn correct_resume(&self, at: Option<ResumePoint>) {
        self.each(|tape| tape.correct_resume(at));
    }

    pub(crate) fn clear(&self) {
        self.0.take();
    }

    fn add(&self, tape: Tape) -> Rc<RefCell<Option<Tape>>> {
        let tape = Rc::new(RefCell::new(Some(tape)));
        self.0.borrow_mut().push(Rc::clone(&tape));
        tape
    }

    fn each(&self, mut action: impl FnMut(&mut Tape)) {
        for tape in self.0.borrow().iter() {
            tape.borrow_mut().as_mut().map(&mut action);
        }
    }
}
