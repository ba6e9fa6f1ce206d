//! The scheduler, driven with native `async` so that a failure here is never the macro's.

mod awaiter;
mod heap;
mod join;
mod memory;
mod order;
mod panics;
mod random;
mod shutdown;
mod support;
mod threads;
