//! `coro_core::uring`, against peers from std on the loopback interface.

#![cfg(target_os = "linux")]

mod cancel;
mod files;
mod load;
mod process;
mod scheduling;
mod sockets;
mod support;
