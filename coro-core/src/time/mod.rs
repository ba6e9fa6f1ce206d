//! Waiting for time to pass.

mod sleep;

pub use sleep::{Sleep, sleep};
