//! A record as text: a header with the version and a checksum, and then RON.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ron::ser::PrettyConfig;

use super::{Error, Record};

const MAGIC: &str = "coro-snapshot";
/// Raise it with any change to the text, the fingerprint, or what a state's names stand for.
const VERSION: u32 = 1;

pub(super) fn write(record: &Record) -> Result<String, Error> {
    let config = PrettyConfig::new().new_line("\n");
    let body = ron::ser::to_string_pretty(record, config).map_err(malformed)?;
    let text = format!("{MAGIC} {VERSION} {}\n{body}\n", checksum(&body));
    // The reader limits the depth of the whole text, and the writer only that of each local.
    read(&text)?;
    Ok(text)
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
    if version != VERSION {
        return Err(Error::UnknownVersion { version });
    }
    if !words.eq([checksum(body)]) {
        return Err(Error::Damaged);
    }
    ron::from_str(body).map_err(|error| malformed(error.code))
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
