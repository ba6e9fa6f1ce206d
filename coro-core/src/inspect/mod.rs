//! Looking inside a running program, with the feature `inspect`.
//!
//! - [`dump()`] answers "why is my program stuck?" with every task's await tree.
//! - [`record`] follows a run step by step. So does the environment variable `CORO_RECORD`.

mod api;
pub(crate) mod branch;
pub(crate) mod cause;
mod dump;
mod environment;
pub(crate) mod event;
mod file;
mod frame;
mod json;
mod names;
pub(crate) mod observer;
pub(crate) mod panics;
mod print;
mod recorder;
mod session;
mod text;
mod tree;
pub(crate) mod visitor;
pub(crate) mod walk;
pub(crate) mod watch;

pub use api::{dump, record};
pub use dump::{Activity, Dump, TaskDump, TaskId};
pub use frame::{Branch, BranchId, Branches, Frame, Joins, Local};
pub use recorder::{Recorder, Recording};

/// The most tasks or branches in one list of an event, so that it costs the same however many there are.
const MOST_LISTED: usize = 64;
