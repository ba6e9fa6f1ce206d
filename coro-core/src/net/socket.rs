//! What the sockets of `net` and of `uring` do alike.

use core::future::ready;
use core::net::SocketAddr;
use std::io;
use std::net::{Shutdown, TcpListener};

use socket2::{Domain, SockRef, Socket, Type};

use super::ToSocketAddrs;
use super::lookup::try_each;

/// The system cuts this down to its own limit, which on Linux is `net.core.somaxconn`.
const BACKLOG: i32 = i32::MAX;

pub(crate) fn listen(address: impl ToSocketAddrs) -> impl Future<Output = io::Result<TcpListener>> {
    try_each(address, |address| ready(listen_on(address)))
}

fn listen_on(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // Lets a server restart at once. On Windows it would let it take a port that is in use.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

pub(crate) fn shutdown_write<'a>(socket: impl Into<SockRef<'a>>) -> io::Result<()> {
    match socket.into().shutdown(Shutdown::Write) {
        // The connection has ended, as by a reset. Whether that came first is a race.
        Err(error) if error.kind() == io::ErrorKind::NotConnected => Ok(()),
        result => result,
    }
}

/// Forwards `Debug` to a field, and lends its descriptor so that `socket2` can set any option.
macro_rules! forward_io_traits {
    ($type:ty, $($field:ident).+) => {
        impl core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.$($field).+.fmt(f)
            }
        }

        #[cfg(unix)]
        impl std::os::fd::AsFd for $type {
            fn as_fd(&self) -> std::os::fd::BorrowedFd<'_> {
                self.$($field).+.as_fd()
            }
        }

        #[cfg(windows)]
        impl std::os::windows::io::AsSocket for $type {
            fn as_socket(&self) -> std::os::windows::io::BorrowedSocket<'_> {
                self.$($field).+.as_socket()
            }
        }
    };
}
pub(crate) use forward_io_traits;
