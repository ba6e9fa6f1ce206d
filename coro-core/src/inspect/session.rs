//! A recording in progress: it keeps to its limit, and passes each event on as it happens.

use std::format;
use std::io::{self, Write};
use std::string::{String, ToString};
use std::vec::Vec;

use super::event::{Action, Event, LIMIT_TRACE};
use super::file::RecordingFile;
use super::json::{LIMIT_LINE, event_line, header_line};
use super::recorder::Recording;
use crate::ResumePoint;

#[derive(Debug)]
pub(super) struct Session {
    pub(super) recording: Recording,
    /// Whether events stay in `recording`, for someone to ask for.
    keeps_events: bool,
    /// Bytes left for events.
    room: u64,
    file: Option<RecordingFile>,
    /// What starts each line, if the trace goes to standard error.
    trace_margin: Option<String>,
    poll: Option<OpenPoll>,
}

/// The poll under way. Its `resume` is written first, in case the poll never returns, but only the
/// poll itself shows which machine was resumed.
#[derive(Debug)]
struct OpenPoll {
    resume: Event,
    /// Where `resume` is among the kept events.
    index: usize,
    later_lines: String,
}

impl Session {
    pub(super) fn in_memory(limit: u64) -> Self {
        let header = header_line();
        Self {
            room: limit.saturating_sub((header.len() + LIMIT_LINE.len()) as u64),
            recording: Recording { header, events: Vec::new(), reached_limit: false },
            keeps_events: true,
            file: None,
            trace_margin: None,
            poll: None,
        }
    }

    pub(super) fn in_file(limit: u64, file: RecordingFile) -> io::Result<Self> {
        let mut session = Self { keeps_events: false, ..Self::in_memory(limit) };
        session.stream_to(file)?;
        Ok(session)
    }

    pub(super) fn on_standard_error(limit: u64, margin: String) -> Self {
        Self { keeps_events: false, trace_margin: Some(margin), ..Self::in_memory(limit) }
    }

    pub(super) fn stream_to(&mut self, mut file: RecordingFile) -> io::Result<()> {
        file.append(&self.recording.to_json_lines())?;
        self.file = Some(file);
        Ok(())
    }

    pub(super) fn is_recording(&self) -> bool {
        let has_reader = self.keeps_events || self.file.is_some() || self.trace_margin.is_some();
        has_reader && !self.recording.reached_limit
    }

    pub(super) fn record(&mut self, event: &Event) {
        if !self.is_recording() {
            return;
        }
        let line = event_line(event);
        let Some(room) = self.room.checked_sub(line.len() as u64) else {
            self.recording.reached_limit = true;
            return self.pass_on(LIMIT_LINE, LIMIT_TRACE);
        };
        self.room = room;
        self.pass_on(&line, event);
        if let Action::Resume { .. } = event.action {
            let index = self.recording.events.len();
            self.poll = Some(OpenPoll { resume: event.clone(), index, later_lines: String::new() });
        }
        if self.keeps_events {
            self.recording.events.push(event.clone());
        }
    }

    /// Ends the poll under way. Its `resume` is rewritten if it did not already say `at`.
    pub(super) fn correct_resume(&mut self, at: Option<ResumePoint>) {
        let Some(OpenPoll { mut resume, index, later_lines }) = self.poll.take() else { return };
        if matches!(resume.action, Action::Resume { at: written } if written == at) {
            return;
        }
        let old_length = event_line(&resume).len() as u64;
        resume.action = Action::Resume { at };
        let line = event_line(&resume);
        let Some(room) = (self.room + old_length).checked_sub(line.len() as u64) else { return };
        self.room = room;
        if let Some(kept) = self.recording.events.get_mut(index) {
            *kept = resume;
        }
        let old_end = old_length + later_lines.len() as u64;
        self.write(|file| file.replace_end(old_end, &(line + &later_lines)));
    }

    fn pass_on(&mut self, line: &str, trace: impl ToString) {
        self.write(|file| file.append(line));
        if let Some(poll) = &mut self.poll {
            poll.later_lines += line;
        }
        if let Some(margin) = &self.trace_margin {
            let trace = trace.to_string();
            print_error(&trace.lines().flat_map(|line| [margin, line, "\n"]).collect::<String>());
        }
    }

    fn write(&mut self, write: impl FnOnce(&mut RecordingFile) -> io::Result<()>) {
        if let Some(Err(error)) = self.file.as_mut().map(write) {
            self.file = None;
            print_error(&format!("coro: {error}; the file ends here\n"));
        }
    }
}

/// Unlike `eprint!` it never panics, which a waker and the scheduler's loop must not.
fn print_error(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
