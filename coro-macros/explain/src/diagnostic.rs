//! A mistake in a source, with its extent, so that an editor can underline it.

use std::fmt::{self, Display, Formatter};

use proc_macro2::LineColumn;
use serde::Serialize;

/// It prints as `file:line:column: message`.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnostic {
    #[serde(skip)]
    pub(crate) file: String,
    /// Where the mistake begins.
    pub start: Position,
    /// Just past it.
    pub end: Position,
    /// Without the place.
    pub message: String,
}

/// A place between two characters.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Position {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 0.
    pub column: usize,
}

impl From<LineColumn> for Position {
    fn from(LineColumn { line, column }: LineColumn) -> Self {
        Self { line, column }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { file, start, message, .. } = self;
        write!(out, "{file}:{}:{}: {message}", start.line, start.column + 1)
    }
}

impl std::error::Error for Diagnostic {}
