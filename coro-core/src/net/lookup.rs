//! Looking up names. The system's call blocks, so a thread of the blocking pool makes it.

use core::net::SocketAddr;
use std::{format, io, vec};

use super::address::{Target, ToSocketAddrs};
use crate::threads::JoinHandle;
use crate::threads::blocking::GLOBAL;
use crate::{async_fn, await_task};

/// A lookup that still waits for a thread need never run.
struct AbortOnDrop<T>(JoinHandle<T>);

impl<T> Drop for AbortOnDrop<T> {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Finds the addresses that `address` stands for, without blocking the scheduler's thread.
///
/// ```
/// let mut found = coro_core::block_on(coro_core::net::lookup_host("localhost:80")).unwrap();
/// assert!(found.next().unwrap().ip().is_loopback());
/// ```
///
/// # Cancellation
///
/// A lookup that has begun runs to its end on its own thread, and its answer is dropped.
#[async_fn]
pub fn lookup_host(address: impl ToSocketAddrs) -> io::Result<vec::IntoIter<SocketAddr>> {
    let name = match address.target() {
        Target::Known(addresses) => return Ok(addresses.into_iter()),
        Target::Name(name) => name,
    };
    let mut lookup = AbortOnDrop(GLOBAL.try_spawn(move || resolve(&name))?);
    await_task!(&mut lookup.0).map_err(io::Error::other)?
}

fn resolve(name: &str) -> io::Result<vec::IntoIter<SocketAddr>> {
    std::net::ToSocketAddrs::to_socket_addrs(name)
        .map_err(|error| io::Error::new(error.kind(), format!("cannot look up {name:?}: {error}")))
}

/// The first success of `attempt` among the addresses that `address` stands for, or its last error.
#[async_fn]
pub(crate) fn try_each<T, F: Future<Output = io::Result<T>>>(
    address: impl ToSocketAddrs,
    attempt: impl Fn(SocketAddr) -> F,
) -> io::Result<T> {
    let mut failure = None;
    for address in await_task!(lookup_host(address))? {
        match await_task!(attempt(address)) {
            Ok(made) => return Ok(made),
            Err(error) => failure = Some(error),
        }
    }
    let none_found = || io::Error::new(io::ErrorKind::InvalidInput, "there is no address to try");
    Err(failure.unwrap_or_else(none_found))
}
