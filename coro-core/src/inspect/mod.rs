//! Looking inside a running program.

mod frame;
pub(crate) mod watch;

pub use frame::{Frame, Local};
