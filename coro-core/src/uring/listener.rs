//! A socket that accepts connections.

use core::net::SocketAddr;
use std::io;
use std::rc::Rc;

use super::descriptor::Descriptor;
use super::kernel::{Accepted, Operation};
use super::request::Request;
use super::{Ring, TcpStream};
use crate::net::ToSocketAddrs;
use crate::net::socket::{forward_io_traits, listen};
use crate::{async_fn, await_task};

/// A TCP socket that accepts connections. See the [module](super) for an example.
pub struct TcpListener {
    // First, so that its accept is cancelled by key and the descriptor need not search for it.
    accepts: Request<Accepted>,
    socket: Descriptor<std::net::TcpListener>,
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
        Self::from_std(await_task!(listen(address))?)
    }

    /// Takes over a listener of std's, for the scheduler that is running.
    pub fn from_std(socket: std::net::TcpListener) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        let socket = Descriptor { io: Rc::new(socket), ring: Ring::current()? };
        Ok(Self { accepts: Request::new(&socket.ring), socket })
    }

    /// The address that it listens on, with the real port.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.io.local_addr()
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
        let accept =
            self.accepts.next(move |reply| Operation::accept(self.socket.io.clone(), reply));
        let (fd, peer) = await_task!(accept)?;
        let peer = peer.as_socket().ok_or(io::Error::from_raw_os_error(libc::EAFNOSUPPORT))?;
        Ok((TcpStream::new(fd.into(), Rc::clone(&self.socket.ring)), peer))
    }
}

forward_io_traits!(TcpListener, socket.io);
