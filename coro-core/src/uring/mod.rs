//! TCP sockets and file reads on io_uring. It needs the feature `uring`, and Linux 6.1 or later.
//!
//! [`net`](crate::net) waits until a socket is ready, and then reads. Here the kernel is given the
//! whole operation and reports when it is done. It uses the memory in between, whatever becomes of
//! the future, so operations take and give an owned [`Buffer`] and never borrow a slice.
//!
//! ```
//! use coro_core::uring::{TcpListener, TcpStream};
//! use coro_core::{async_fn, await_task, block_on};
//!
//! #[async_fn]
//! fn greet() -> std::io::Result<()> {
//!     let listener = await_task!(TcpListener::bind("127.0.0.1:0"))?;
//!     let client = await_task!(TcpStream::connect(listener.local_addr()?))?;
//!     let (server, _) = await_task!(listener.accept())?;
//!
//!     await_task!(client.send_all("!".into()))?;
//!     let received = await_task!(server.recv())?;
//!     assert_eq!(&received[..], b"!");
//!     Ok(())
//! }
//!
//! match block_on(greet()) {
//!     // The kernel refuses io_uring. Nothing falls back to epoll by itself.
//!     Err(error) if error.kind() == std::io::ErrorKind::Unsupported => eprintln!("{error}"),
//!     result => result.unwrap(),
//! }
//! ```
//!
//! Nothing here is `Send`. A socket or a file belongs to the scheduler under which it was made, and
//! waiting on it under another is an error. A ring does not survive `fork`.

#![deny(unsafe_code)]

mod buffer;
mod descriptor;
mod error;
mod file;
#[allow(unsafe_code)]
mod kernel;
mod listener;
mod reply;
mod request;
mod ring;
mod stream;

pub use buffer::Buffer;
pub use file::File;
pub use listener::TcpListener;
use ring::Ring;
pub use stream::TcpStream;
