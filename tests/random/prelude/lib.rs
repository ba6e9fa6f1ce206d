//! What a generated body calls, and the driver that runs it in every scenario.

#![allow(missing_docs, reason = "most items are one line that logs a call")]

mod contexts;
mod drive;
mod explore;
mod futures;
mod memory;
mod namesakes;
mod proxy;
mod values;
mod world;

pub use contexts::*;
pub use drive::*;
pub use explore::{Lent, explore};
pub use futures::*;
pub use memory::*;
pub use namesakes::*;
pub use proxy::*;
pub use std::fmt::Write;
pub use std::future::{Future, ready};
pub use std::pin::pin;
pub use std::sync::atomic::AtomicU32;
pub use values::*;
pub use world::{flip, fuel, note};
