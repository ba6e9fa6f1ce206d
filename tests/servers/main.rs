//! The examples `echo` and `http_get` as processes, against peers that do not use coro.
//!
//! They read a server's descriptors, memory and CPU time from Linux's `/proc`.

#![cfg(target_os = "linux")]

mod echo;
mod http_get;
mod programs;
mod server;
