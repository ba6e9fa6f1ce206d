//! A socket that accepts connections.

use core::net::SocketAddr;
use std::io;

use super::registration::Registration;
use super::socket::{forward_io_traits, listen};
use super::{TcpStream, ToSocketAddrs};
use crate::driver::{Direction, Readiness};
use crate::{async_fn, await_task};

/// A TCP socket that accepts connections. See the [module](super) for an example.
pub struct TcpListener {
    registration: Registration,
    socket: mio::net::TcpListener,
}

impl TcpListener {
    /// Listens on the first of `address`'s addresses that works, or gives the last one's error.
    /// Port 0 asks for any free port. The backlog is the longest that the system allows.
    ///
    /// # Cancellation
    ///
    /// It waits only to look up a name, and nothing is bound until that is done.
    #[async_fn]
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        Self::from_std(await_task!(listen(address))?)
    }

    /// Takes over a listener of std's, and makes it non-blocking.
    pub fn from_std(socket: std::net::TcpListener) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let mut socket = mio::net::TcpListener::from_std(socket);
        Ok(Self { registration: Registration::new(&mut socket, Readiness::ready())?, socket })
    }

    /// The address that it listens on, with the real port.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Waits for a connection, and gives it with the peer's address. Several tasks may wait at once.
    ///
    /// # Errors
    ///
    /// An error leaves the listener usable. With no descriptors left (`EMFILE`), the connection
    /// stays queued and each call fails at once, so a server should pause before it tries again.
    ///
    /// # Cancellation
    ///
    /// No connection is lost: one is taken only in the poll that returns it.
    pub fn accept(&self) -> impl Future<Output = io::Result<(TcpStream, SocketAddr)>> {
        self.registration.io(Direction::Read, || {
            let (socket, peer) = self.socket.accept()?;
            Ok((TcpStream::new(socket, Readiness::ready())?, peer))
        })
    }
}

forward_io_traits!(TcpListener, socket);
