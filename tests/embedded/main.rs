//! `coro_core::embedded` on the host, with a clock that the tests advance.

#![forbid(unsafe_code)]

mod channel;
mod select;
mod stack;
mod support;
mod tasks;
mod timers;
