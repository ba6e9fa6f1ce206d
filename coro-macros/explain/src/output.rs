//! Writes the result, without harm to an input or to an earlier result.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn save(text: &str, path: &Path, inputs: &[PathBuf]) -> Result<()> {
    // Opening a pipe to compare it would wait for its other end.
    let is_input = |input: &PathBuf| {
        input.is_file() && path.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
    };
    ensure!(!inputs.iter().any(is_input), "will not write over the input {}", path.display());
    replace(text, path).with_context(|| format!("cannot write {}", path.display()))
}

/// The file has either its old content or all of the new.
fn replace(text: &str, path: &Path) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, text);
    }
    // A symbolic link stays a link.
    let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.persist(&path)?;
    Ok(())
}
