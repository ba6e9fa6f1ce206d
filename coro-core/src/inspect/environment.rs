//! `CORO_RECORD` and `CORO_RECORD_LIMIT`, which record a program that does not ask for it.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::boxed::Box;
use std::error::Error;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::string::String;
use std::{env, format};

use super::Recorder;
use super::file::RecordingFile;
use super::session::Session;

/// The session for one more scheduler, if the environment asks for recordings.
pub(super) fn session() -> Result<Option<Session>, Box<dyn Error>> {
    static NEXT_NUMBER: AtomicU64 = AtomicU64::new(1);

    let Some(target) = variable("CORO_RECORD") else { return Ok(None) };
    let limit = limit()?;
    loop {
        let number = NEXT_NUMBER.fetch_add(1, Relaxed);
        if target == "-" {
            let margin = if number == 1 { String::new() } else { format!("[{number}] ") };
            return Ok(Some(Session::on_standard_error(limit, margin)));
        }
        let file = match number {
            1 => RecordingFile::create(target.as_ref()),
            _ => RecordingFile::create_new(&numbered(target.as_ref(), number)),
        };
        match file {
            // Another process may have the first: our parent, whose environment we inherited.
            Err(error)
                if matches!(error.kind(), ErrorKind::ResourceBusy | ErrorKind::AlreadyExists) => {}
            file => return Ok(Some(Session::in_file(limit, file?)?)),
        }
    }
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn limit() -> Result<u64, String> {
    let Some(text) = variable("CORO_RECORD_LIMIT") else { return Ok(Recorder::DEFAULT_LIMIT) };
    let bytes = text.to_str().and_then(|text| text.parse().ok());
    bytes.ok_or_else(|| format!("CORO_RECORD_LIMIT must be a number of bytes, not {text:?}"))
}

/// `run.2.jsonl` for `run.jsonl`.
fn numbered(path: &Path, number: u64) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    path.with_extension(format!("{number}")).with_added_extension(extension)
}
