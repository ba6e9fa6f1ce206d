//! Helpers for tokens and patterns, which know nothing of the passes.

pub mod format_string;
pub mod fragments;
pub mod imports;
pub mod names;
pub mod source;
pub mod tokens;
