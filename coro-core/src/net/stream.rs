//! A connection.

use core::net::SocketAddr;
use core::task::{Context, Poll};
use std::io::{self, ErrorKind, Read, Write};

use super::ToSocketAddrs;
use super::lookup::try_each;
use super::registration::Registration;
use super::socket::forward_io_traits;
use crate::driver::{Direction, Readiness};
use crate::{async_fn, await_task};

/// Whether a read that does not fill its buffer has emptied the socket, unless the event was
/// exceptional. That saves the read which would only say "would block".
const SHORT_READ_DRAINS: bool = cfg!(target_os = "linux");

/// A TCP connection, closed when it is dropped. See the [module](super) for an example.
///
/// It implements `AsyncRead` and `AsyncWrite` of `futures-io`, so `futures-util` gives it
/// `read_exact`, `read_to_end` and the rest.
pub struct TcpStream {
    registration: Registration,
    socket: mio::net::TcpStream,
}

impl TcpStream {
    /// Connects to the first of `address`'s addresses that answers, or gives the last one's error.
    ///
    /// # Cancellation
    ///
    /// Dropping the future closes the socket. The peer may see a connection that ends at once.
    #[async_fn]
    pub fn connect(address: impl ToSocketAddrs) -> io::Result<Self> {
        await_task!(try_each(address, Self::connect_to))
    }

    #[async_fn]
    fn connect_to(address: SocketAddr) -> io::Result<Self> {
        // This only begins to connect. The socket turns writable when that ends, well or badly.
        let stream = Self::new(mio::net::TcpStream::connect(address)?, Readiness::default())?;
        await_task!(stream.registration.io(Direction::Write, || stream.check_connected()))?;
        Ok(stream)
    }

    fn check_connected(&self) -> io::Result<()> {
        if let Some(error) = self.socket.take_error()? {
            return Err(error);
        }
        match self.socket.peer_addr() {
            Err(error) if error.kind() == ErrorKind::NotConnected => {
                Err(ErrorKind::WouldBlock.into())
            }
            result => result.map(drop),
        }
    }

    /// Takes over a connection of std's, and makes it non-blocking.
    pub fn from_std(socket: std::net::TcpStream) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Self::new(mio::net::TcpStream::from_std(socket), Readiness::ready())
    }

    pub(super) fn new(mut socket: mio::net::TcpStream, readiness: Readiness) -> io::Result<Self> {
        Ok(Self { registration: Registration::new(&mut socket, readiness)?, socket })
    }

    /// The address of the other end.
    pub fn peer_addr(&self) -> io::Result<SocketAddr> {
        self.socket.peer_addr()
    }

    /// The address of this end.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// With `true`, a small write is sent at once, and not held back to be joined with the next.
    pub fn set_nodelay(&self, nodelay: bool) -> io::Result<()> {
        self.socket.set_nodelay(nodelay)
    }

    /// What [`set_nodelay`](Self::set_nodelay) has set. At first it is `false`.
    pub fn nodelay(&self) -> io::Result<bool> {
        self.socket.nodelay()
    }

    /// For the one reader: the caller has a `&mut` to the stream or to its reading half.
    pub(super) fn poll_recv(&self, cx: &Context<'_>, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        self.registration.poll_exclusive(cx, Direction::Read, |event| {
            let count = (&self.socket).read(buffer)?;
            if SHORT_READ_DRAINS && (1..buffer.len()).contains(&count) && !event.is_exceptional() {
                self.registration.readiness.clear(event);
            }
            Ok(count)
        })
    }

    /// For the one writer. It is never `write_vectored`, which can raise `SIGPIPE`.
    pub(super) fn poll_send(&self, cx: &Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.registration.poll_exclusive(cx, Direction::Write, |_| (&self.socket).write(bytes))
    }
}

forward_io_traits!(TcpStream, socket);
