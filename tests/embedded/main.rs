//! `coro_core::embedded` on the host, with a clock that the tests advance.

#![forbid(unsafe_code)]

mod channel;
mod select;
mod support;
mod tasks;
mod timers;
