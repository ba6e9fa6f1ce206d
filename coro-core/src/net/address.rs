//! The ways to name a socket's address.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::string::String;
use std::vec::{self, Vec};
use std::{format, io};

use super::lookup::Lookup;
use crate::{async_fn, await_task};

/// What std's trait of this name accepts: a [`SocketAddr`], `"127.0.0.1:80"`, `"localhost:80"`,
/// `("localhost", 80)` and so on. Here a name is looked up on another thread.
pub trait ToSocketAddrs: sealed::Sealed {}

impl<T: sealed::Sealed + ?Sized> ToSocketAddrs for T {}

mod sealed {
    use super::*;

    pub enum Target {
        Known(Vec<SocketAddr>),
        /// With its port.
        Name(String),
    }

    pub trait Sealed {
        fn target(&self) -> Target;
    }
}

use sealed::{Sealed, Target};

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
    let target = address.target();
    let name = match target {
        Target::Known(addresses) => return Ok(addresses.into_iter()),
        Target::Name(name) => name,
    };
    await_task!(Lookup::start(name)?)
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

macro_rules! known {
    ($($type:ty),*) => {$(
        impl Sealed for $type {
            fn target(&self) -> Target {
                [SocketAddr::from(*self)].target()
            }
        }
    )*};
}

known!(SocketAddr, SocketAddrV4, SocketAddrV6, (IpAddr, u16), (Ipv4Addr, u16), (Ipv6Addr, u16));

impl Sealed for [SocketAddr] {
    fn target(&self) -> Target {
        Target::Known(self.to_vec())
    }
}

impl Sealed for str {
    fn target(&self) -> Target {
        self.parse::<SocketAddr>().map_or_else(|_| Target::Name(self.into()), |own| own.target())
    }
}

impl Sealed for String {
    fn target(&self) -> Target {
        self.as_str().target()
    }
}

impl Sealed for (&str, u16) {
    fn target(&self) -> Target {
        let (host, port) = *self;
        match host.parse::<IpAddr>() {
            Ok(ip) => (ip, port).target(),
            Err(_) => Target::Name(format!("{host}:{port}")),
        }
    }
}

impl Sealed for (String, u16) {
    fn target(&self) -> Target {
        (self.0.as_str(), self.1).target()
    }
}

impl<T: Sealed + ?Sized> Sealed for &T {
    fn target(&self) -> Target {
        T::target(self)
    }
}
