//! TCP sockets, and a way to wait for any other descriptor. It needs the feature `net`.
//!
//! An operation is simply tried. If the system says "would block", the task leaves its waker with
//! the socket, and the scheduler's reactor calls it when trying again is worthwhile.
//!
//! ```
//! use coro_core::net::{TcpListener, TcpStream};
//! use coro_core::{async_fn, await_task};
//!
//! #[async_fn]
//! fn greet() -> std::io::Result<()> {
//!     let listener = await_task!(TcpListener::bind("127.0.0.1:0"))?;
//!     let mut client = await_task!(TcpStream::connect(listener.local_addr()?))?;
//!     let (mut server, _) = await_task!(listener.accept())?;
//!
//!     await_task!(client.write_all(b"!"))?;
//!     let mut buffer = [0; 16];
//!     let count = await_task!(server.read(&mut buffer))?;
//!     assert_eq!(&buffer[..count], b"!");
//!     Ok(())
//! }
//!
//! coro_core::block_on(greet()).unwrap();
//! ```
//!
//! On Unix a socket works under whichever scheduler polls it. On Windows it belongs to the one
//! under which it was made, and waiting under another is an error. So is waiting under none.

mod address;
#[cfg(unix)]
mod fd;
mod listener;
pub(crate) mod lookup;
mod poll_io;
mod registration;
pub(crate) mod socket;
mod split;
mod stream;
mod transfer;

pub use address::ToSocketAddrs;
#[cfg(unix)]
pub use fd::{AsyncFd, ReadyGuard};
pub use listener::TcpListener;
pub use lookup::lookup_host;
pub use split::{OwnedReadHalf, OwnedWriteHalf, ReadHalf, WriteHalf};
pub use stream::TcpStream;
