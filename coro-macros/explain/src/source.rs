//! Reads and parses a Rust file, and says where in it an error lies.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use proc_macro2::{LineColumn, Span, TokenStream};

use crate::depth::made_shallow;
use crate::syntax_errors::{SyntaxError, missing_semicolon, unmatched};
use crate::{Diagnostic, Position};

const LARGEST_SOURCE_MIB: u64 = 4;

/// The text of a Rust file.
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

impl Source {
    /// Reads a UTF-8 file of 4 MiB at most.
    pub fn read(path: &Path) -> Result<Self> {
        let text = String::from_utf8(read_bounded(path, LARGEST_SOURCE_MIB)?)
            .with_context(|| format!("{} is not UTF-8, as Rust source must be", path.display()))?;
        Ok(Self::new(path, &text))
    }

    /// Takes `text` as rustc does: without a byte order mark or a `#!` line, and with CRLF as LF.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = match text.strip_prefix("#!") {
            Some(rest) if !rest.trim_start().starts_with('[') => {
                rest.trim_start_matches(|c| c != '\n')
            }
            _ => text,
        };
        Self { path: path.into(), text: text.replace("\r\n", "\n") }
    }

    pub(crate) fn parse(&self) -> Result<syn::File, Diagnostic> {
        let tokens = self.text.parse::<TokenStream>().map_err(|error| {
            let stray = || {
                let message = "syntax error: an unmatched quote, or a stray character";
                self.diagnostic(error.span(), error.span().start(), message.to_owned())
            };
            unmatched(&self.text).map_or_else(stray, |error| self.syntax_error(error))
        })?;
        let tokens = made_shallow(tokens)
            .map_err(|error| self.diagnostic(error.span(), self.end(), error.to_string()))?;
        syn::parse2(tokens).map_err(|error| {
            let next = error.span().byte_range();
            let lacks_semicolon = error.to_string().ends_with("expected `;`") && !next.is_empty();
            match lacks_semicolon.then(|| missing_semicolon(&self.text, next.start)).flatten() {
                Some(error) => self.syntax_error(error),
                None => self.diagnostic(error.span(), self.end(), format!("syntax error: {error}")),
            }
        })
    }

    fn syntax_error(&self, SyntaxError { bytes, message }: SyntaxError) -> Diagnostic {
        let [start, end] = [bytes.start, bytes.end].map(|offset| {
            let before = &self.text[..offset];
            let column = before.chars().rev().take_while(|&c| c != '\n').count();
            Position { line: before.matches('\n').count() + 1, column }
        });
        let (file, message) = (self.path.display().to_string(), format!("syntax error: {message}"));
        Diagnostic { file, start, end, message }
    }

    /// `fallback` serves for a span that covers no token of the file.
    pub(crate) fn diagnostic(
        &self,
        span: Span,
        fallback: LineColumn,
        message: String,
    ) -> Diagnostic {
        let (start, end) = match span.byte_range().is_empty() {
            true => (fallback, fallback),
            false => (span.start(), span.end()),
        };
        let file = self.path.display().to_string();
        Diagnostic { file, start: start.into(), end: end.into(), message }
    }

    pub(crate) fn place(&self, at: LineColumn) -> String {
        format!("{}:{}:{}", self.path.display(), at.line, at.column + 1)
    }

    fn end(&self) -> LineColumn {
        let last = self.text.trim_end().lines().enumerate().last();
        let (index, line) = last.unwrap_or_default();
        LineColumn { line: index + 1, column: line.chars().count() }
    }
}

/// Stops at the limit, so that even an endless input is refused quickly.
pub(crate) fn read_bounded(path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let (limit, mut bytes) = (mebibytes << 20, Vec::new());
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= limit, "{} is over the limit of {mebibytes} MiB", path.display());
    Ok(bytes)
}
