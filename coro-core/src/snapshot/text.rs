//! A record as text: a header with the version and a checksum, and then RON.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ron::Options;
use ron::ser::PrettyConfig;

use super::record::{MOST_MACHINES, Version1};
use super::{Error, Record};

const MAGIC: &str = "coro-snapshot";
/// Raise it with any change to the text, the fingerprint, or what a state's names stand for.
const VERSION: u32 = 2;

pub(super) fn write(record: &Record) -> Result<String, Error> {
    let config = PrettyConfig::new().new_line("\n").compact_arrays(true);
    let body = options().to_string_pretty(record, config).map_err(malformed)?;
    Ok(format!("{MAGIC} {VERSION} {}\n{body}\n", checksum(&body)))
}

pub(super) fn read(text: &str) -> Result<Record, Error> {
    // Editors and version control change these. RON escapes the line ends in a string.
    let lines = text.trim_start_matches('\u{feff}').trim().lines();
    let text = Vec::from_iter(lines.map(str::trim_end)).join("\n");
    let (header, body) = text.split_once('\n').unwrap_or((&text, ""));
    let mut words = header.split_whitespace();
    let (Some(MAGIC), Some(Ok(version))) = (words.next(), words.next().map(str::parse)) else {
        return Err(Error::NotASnapshot);
    };
    if !(1..=VERSION).contains(&version) {
        return Err(Error::UnknownVersion { version });
    }
    if !words.eq([checksum(body)]) {
        return Err(Error::Damaged);
    }
    let record = match version {
        1 => ron::from_str::<Version1>(body).map(Record::from),
        _ => options().from_str(body),
    };
    record.map_err(|error| malformed(error.code))
}

/// RON counts fewer than eight levels for a machine, and as many for a value of any depth.
fn options() -> Options {
    Options::default().with_recursion_limit(8 * (MOST_MACHINES + 1))
}

fn checksum(body: &str) -> String {
    format!("{:08x}", crc32fast::hash(body.as_bytes()))
}

fn malformed(error: ron::Error) -> Error {
    let reason = match error {
        ron::Error::ExceededRecursionLimit => "its values nest too deeply".into(),
        error => error.to_string(),
    };
    Error::Malformed { reason }
}
