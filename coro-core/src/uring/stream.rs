//! A connection.

use core::net::SocketAddr;
use std::io;
use std::rc::Rc;

use socket2::{Domain, Socket, Type};

use super::descriptor::Descriptor;
use super::kernel::Operation;
use super::request::Request;
use super::{Buffer, Ring};
use crate::net::ToSocketAddrs;
use crate::net::lookup::try_each;
use crate::net::socket::{forward_io_traits, shutdown_write};
use crate::{async_fn, await_task};

/// A TCP connection. See the [module](super) for an example.
///
/// Every method takes `&self`, so in an [`Rc`] one task can receive while another sends.
pub struct TcpStream {
    // First, so that its receive is cancelled by key and the descriptor need not search for it.
    receives: Request<Buffer>,
    socket: Descriptor<std::net::TcpStream>,
}

impl TcpStream {
    /// Connects to the first of `address`'s addresses that answers, or gives the last one's error.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](io::ErrorKind::Unsupported) if the kernel refuses io_uring.
    ///
    /// # Cancellation
    ///
    /// The socket is closed. The peer may have seen the connection.
    #[async_fn]
    pub fn connect(address: impl ToSocketAddrs) -> io::Result<Self> {
        await_task!(try_each(address, Self::connect_to))
    }

    #[async_fn]
    fn connect_to(address: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        let stream = Self::from_std(socket.into())?;
        await_task!(stream.socket.once(move |fd, reply| Operation::connect(fd, address, reply)))?;
        Ok(stream)
    }

    /// Takes over a connection of std's, for the scheduler that is running.
    pub fn from_std(socket: std::net::TcpStream) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        Ok(Self::new(socket, Ring::current()?))
    }

    pub(super) fn new(socket: std::net::TcpStream, ring: Rc<Ring>) -> Self {
        Self { receives: Request::new(&ring), socket: Descriptor { io: Rc::new(socket), ring } }
    }

    /// The address of the other end.
    pub fn peer_addr(&self) -> io::Result<SocketAddr> {
        self.socket.io.peer_addr()
    }

    /// The address of this end.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.io.local_addr()
    }

    /// Sets `TCP_NODELAY`, with which small messages go out at once.
    pub fn set_nodelay(&self, nodelay: bool) -> io::Result<()> {
        self.socket.io.set_nodelay(nodelay)
    }

    /// Waits for bytes, and gives up to 16 KiB of them. An empty buffer is the end of the stream.
    ///
    /// It holds no buffer while it waits, and nothing is read ahead of the calls.
    ///
    /// # Cancellation
    ///
    /// No bytes are lost. The receive stays with the kernel, and the next call gets its result.
    pub fn recv(&self) -> impl Future<Output = io::Result<Buffer>> {
        self.receives.next(|reply| Operation::recv(self.socket.io.clone(), reply))
    }

    /// Sends as much of `buffer` as the socket has room for, and gives back the rest.
    ///
    /// # Cancellation
    ///
    /// Nothing is sent if the scheduler has not submitted it, which it does only between polls.
    /// Otherwise some first part of the buffer may have been sent, and no more of it will be.
    pub fn send(&self, buffer: Buffer) -> impl Future<Output = io::Result<Buffer>> {
        self.socket.once(|fd, reply| Operation::send(fd, buffer, reply))
    }

    /// Sends the whole of `buffer`.
    ///
    /// # Cancellation
    ///
    /// As for [`send`](Self::send).
    #[async_fn]
    pub fn send_all(&self, buffer: Buffer) -> io::Result<()> {
        let mut rest = buffer;
        while !rest.is_empty() {
            rest = await_task!(self.send(rest))?;
        }
        Ok(())
    }

    /// Tells the peer that nothing more will be sent. Receiving goes on. It succeeds too if the
    /// connection has ended already, as by a reset.
    ///
    /// # Cancellation
    ///
    /// It does its work in its first poll, and never waits.
    #[async_fn]
    pub fn shutdown(&self) -> io::Result<()> {
        shutdown_write(self)
    }
}

forward_io_traits!(TcpStream, socket.io);
