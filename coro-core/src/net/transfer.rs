//! Reading and writing, which are the same for a stream and for its halves. Each of those has a
//! method `stream`.

use core::future::poll_fn;
use std::io;

use super::TcpStream;
use crate::{async_fn, await_task};

#[async_fn]
pub(super) fn write_all(stream: &TcpStream, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match await_task!(write(stream, bytes))? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            count => bytes = &bytes[count..],
        }
    }
    Ok(())
}

pub(super) fn write(stream: &TcpStream, bytes: &[u8]) -> impl Future<Output = io::Result<usize>> {
    poll_fn(move |cx| stream.poll_send(cx, bytes))
}

macro_rules! reads {
    ($type:ty) => {
        impl $type {
            /// Waits for bytes, puts some in `buffer`, and says how many. Zero means that the peer
            /// has finished writing, or that `buffer` is empty.
            ///
            /// # Cancellation
            ///
            /// No bytes are lost: they are taken only in the poll that returns them.
            pub fn read(&mut self, buffer: &mut [u8]) -> impl Future<Output = io::Result<usize>> {
                let stream = self.stream();
                core::future::poll_fn(move |cx| stream.poll_receive(cx, buffer))
            }
        }

        impl futures_io::AsyncRead for $type {
            fn poll_read(
                self: core::pin::Pin<&mut Self>,
                cx: &mut Context<'_>,
                buffer: &mut [u8],
            ) -> Poll<io::Result<usize>> {
                self.stream().poll_receive(cx, buffer)
            }
        }
    };
}

macro_rules! writes {
    ($type:ty) => {
        impl $type {
            /// Waits for room, writes some of `bytes`, and says how many.
            ///
            /// # Cancellation
            ///
            /// A write that is cancelled has written nothing.
            pub fn write(&mut self, bytes: &[u8]) -> impl Future<Output = io::Result<usize>> {
                super::transfer::write(self.stream(), bytes)
            }

            /// Writes all of `bytes`, waiting for room as often as it has to.
            ///
            /// # Cancellation
            ///
            /// An unknown part may have been written. To keep count, loop over
            /// [`write`](Self::write).
            pub fn write_all(&mut self, bytes: &[u8]) -> impl Future<Output = io::Result<()>> {
                super::transfer::write_all(self.stream(), bytes)
            }

            /// Ends the writing: the peer reads what was written, and then the end of the stream.
            /// Reading goes on.
            ///
            /// # Cancellation
            ///
            /// It never waits. Its first poll does all of it.
            pub fn shutdown(&mut self) -> impl Future<Output = io::Result<()>> {
                let stream = self.stream();
                core::future::poll_fn(move |_| Poll::Ready(stream.end_writing()))
            }
        }

        impl futures_io::AsyncWrite for $type {
            fn poll_write(
                self: core::pin::Pin<&mut Self>,
                cx: &mut Context<'_>,
                bytes: &[u8],
            ) -> Poll<io::Result<usize>> {
                self.stream().poll_send(cx, bytes)
            }

            fn poll_flush(
                self: core::pin::Pin<&mut Self>,
                _: &mut Context<'_>,
            ) -> Poll<io::Result<()>> {
                Poll::Ready(Ok(()))
            }

            fn poll_close(
                self: core::pin::Pin<&mut Self>,
                _: &mut Context<'_>,
            ) -> Poll<io::Result<()>> {
                Poll::Ready(self.stream().end_writing())
            }
        }
    };
}

pub(super) use {reads, writes};
