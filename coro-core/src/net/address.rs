//! The ways to name a socket's address.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::format;
use std::string::String;
use std::vec::Vec;

/// What std's trait of this name accepts: a [`SocketAddr`], `"127.0.0.1:80"`, `"localhost:80"`,
/// `("localhost", 80)` and so on. Here a name is looked up on another thread.
pub trait ToSocketAddrs: Sealed {}

impl<T: Sealed + ?Sized> ToSocketAddrs for T {}

pub enum Target {
    Known(Vec<SocketAddr>),
    /// With its port.
    Name(String),
}

/// Other crates cannot name it, since this module is private.
pub trait Sealed {
    fn target(&self) -> Target;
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
