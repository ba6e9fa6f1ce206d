//! The scheduler, driven with native `async` so that a failure here is never the macro's.

mod awaiter;
mod details;
mod heap;
mod join;
mod locals;
// `inspect` keeps tables of its own.
#[cfg(not(feature = "inspect"))]
mod memory;
mod order;
mod panics;
mod priorities;
mod random;
mod shutdown;
mod stack;
mod support;
mod threads;
