//! The shapes that bodies are made of, as weighted templates. `template` explains the notation.

pub mod expressions;
pub mod faults;
pub mod signatures;
pub mod statements;
pub mod template;
pub mod topics;

/// A template and how often it is chosen, relative to the others in its table.
pub type Rule = (u32, &'static str);
