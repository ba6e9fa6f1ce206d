//! The inputs of the snapshots.

pub mod await_child;
pub mod borrowed_local;
pub mod break_with_value;
pub mod loop_with_yield;
pub mod question_mark;
