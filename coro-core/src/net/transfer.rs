//! Reading and writing, which are the same for a stream and for its halves.

use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::io;

use super::socket::shutdown_write;
use super::{OwnedReadHalf, OwnedWriteHalf, ReadHalf, TcpStream, WriteHalf};
use crate::{async_fn, await_task};

impl AsRef<Self> for TcpStream {
    fn as_ref(&self) -> &Self {
        self
    }
}

#[async_fn]
fn write_all(stream: &TcpStream, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match await_task!(poll_fn(|cx| stream.poll_send(cx, bytes)))? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            count => bytes = &bytes[count..],
        }
    }
    Ok(())
}

macro_rules! impl_read {
    ($($type:ty),*) => {$(
        impl $type {
            /// Waits for bytes, puts some in `buffer`, and says how many. Zero means that the peer
            /// has finished writing, or that `buffer` is empty.
            ///
            /// # Cancellation
            ///
            /// No bytes are lost: they are taken only in the poll that returns them.
            pub fn read(&mut self, buffer: &mut [u8]) -> impl Future<Output = io::Result<usize>> {
                poll_fn(move |cx| self.as_ref().poll_recv(cx, buffer))
            }
        }

        impl futures_io::AsyncRead for $type {
            fn poll_read(
                self: Pin<&mut Self>,
                cx: &mut Context<'_>,
                buffer: &mut [u8],
            ) -> Poll<io::Result<usize>> {
                (*self).as_ref().poll_recv(cx, buffer)
            }
        }
    )*};
}

macro_rules! impl_write {
    ($($type:ty),*) => {$(
        impl $type {
            /// Waits for room, writes some of `bytes`, and says how many.
            ///
            /// # Cancellation
            ///
            /// A write that is cancelled has written nothing.
            pub fn write(&mut self, bytes: &[u8]) -> impl Future<Output = io::Result<usize>> {
                poll_fn(move |cx| self.as_ref().poll_send(cx, bytes))
            }

            /// Writes all of `bytes`, waiting for room as often as it has to.
            ///
            /// # Cancellation
            ///
            /// An unknown part may have been written. To keep count, loop over
            /// [`write`](Self::write).
            pub fn write_all(&mut self, bytes: &[u8]) -> impl Future<Output = io::Result<()>> {
                write_all((*self).as_ref(), bytes)
            }

            /// Ends the writing: the peer reads what was written, and then the end of the stream.
            /// Reading goes on. It succeeds too if the connection has ended already, as by a reset.
            ///
            /// # Cancellation
            ///
            /// It never waits. Its first poll does all of it.
            pub fn shutdown(&mut self) -> impl Future<Output = io::Result<()>> {
                poll_fn(move |_| Poll::Ready(shutdown_write(self.as_ref())))
            }
        }

        impl futures_io::AsyncWrite for $type {
            fn poll_write(
                self: Pin<&mut Self>,
                cx: &mut Context<'_>,
                bytes: &[u8],
            ) -> Poll<io::Result<usize>> {
                (*self).as_ref().poll_send(cx, bytes)
            }

            fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
                Poll::Ready(Ok(()))
            }

            fn poll_close(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
                Poll::Ready(shutdown_write((*self).as_ref()))
            }
        }
    )*};
}

impl_read!(TcpStream, ReadHalf<'_>, OwnedReadHalf);
impl_write!(TcpStream, WriteHalf<'_>, OwnedWriteHalf);
