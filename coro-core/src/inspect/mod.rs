//! Looking inside a running program, with the feature `inspect`.
//!
//! - [`dump()`] answers "why is my program stuck?" with every task's await tree.
//! - [`record`] follows a run step by step. So does the environment variable `CORO_RECORD`.

mod dump;
mod environment;
pub(crate) mod event;
mod file;
mod frame;
mod json;
pub(crate) mod names;
pub(crate) mod recorder;
mod tape;
pub(crate) mod watch;

pub use dump::{Activity, Dump, TaskDump, TaskId, dump};
pub use frame::{Frame, Local};
pub use recorder::{Recorder, Recording, record};
