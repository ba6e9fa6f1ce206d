//! A socket that accepts connections.

use core::fmt;
use core::future::ready;
use core::net::SocketAddr;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::rc::Rc;

use socket2::SockRef;

use super::descriptor::Descriptor;
use super::kernel::{Accepted, Operation, PeerAddress};
use super::request::Request;
use super::stream::ip_address;
use super::{Ring, TcpStream};
use crate::net::{ToSocketAddrs, listen, try_each};
use crate::{async_fn, await_task};

/// A TCP socket that accepts connections. See the [module](super) for an example.
pub struct TcpListener {
    // First, so that its accept is cancelled by key and the descriptor need not search for it.
    accepts: Request<Accepted>,
    socket: Descriptor,
}

impl TcpListener {
    /// Listens on the first of `address`'s addresses that works, or gives the last one's error.
    /// Port 0 asks for any free port. The backlog is the longest that the system allows.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](io::ErrorKind::Unsupported) if the kernel refuses io_uring.
    ///
    /// # Cancellation
    ///
    /// It waits only to look up a name, and nothing is bound until that is done.
    #[async_fn]
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        Self::from_std(await_task!(try_each(address, |address| ready(listen(address))))?)
    }

    /// Takes over a listener of std's, for the scheduler that is running.
    pub fn from_std(socket: std::net::TcpListener) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        let socket = Descriptor::new(socket, Ring::current()?);
        Ok(Self { accepts: socket.request(), socket })
    }

    /// The address that it listens on, with the real port.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        ip_address(SockRef::from(self).local_addr()?)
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
    /// No connection is lost. The accept stays with the kernel, and the next call gets its result.
    #[async_fn]
    pub fn accept(&self) -> io::Result<(TcpStream, SocketAddr)> {
        let accepted = await_task!(self.next_connection())?;
        let socket = Descriptor::new(accepted.fd, Rc::clone(&self.socket.ring));
        Ok((TcpStream::new(socket), ip_address(accepted.peer)?))
    }

    fn next_connection(&self) -> impl Future<Output = io::Result<Accepted>> {
        self.accepts.next(|reply| Operation::Accept {
            fd: self.socket.share(),
            peer: PeerAddress::new(),
            reply,
        })
    }
}

impl AsFd for TcpListener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl fmt::Debug for TcpListener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TcpListener").field(&self.as_fd()).finish()
    }
}
