//! What a generated body calls, and the driver that runs it in every scenario.

#![allow(missing_docs, reason = "most items are one line that logs a call")]

mod explore;
mod futures;
mod values;
mod world;

pub use explore::{Lent, explore};
pub use futures::*;
pub use std::fmt::Write;
pub use std::future::ready;
pub use std::pin::pin;
pub use values::*;
pub use world::{flip, fuel, note};
