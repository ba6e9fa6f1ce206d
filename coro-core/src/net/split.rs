//! A stream in two halves, so that a read and a write can wait at once.

use core::task::{Context, Poll};
use std::io;
use std::sync::Arc;

use super::TcpStream;
use super::transfer::{reads, writes};

impl TcpStream {
    /// Lends the two halves, for use within one task, as under `join!`.
    pub fn split(&mut self) -> (ReadHalf<'_>, WriteHalf<'_>) {
        (ReadHalf(self), WriteHalf(self))
    }

    /// Gives halves that can go to different tasks. The connection closes when both are dropped.
    pub fn into_split(self) -> (OwnedReadHalf, OwnedWriteHalf) {
        let stream = Arc::new(self);
        (OwnedReadHalf(Arc::clone(&stream)), OwnedWriteHalf(stream))
    }
}

/// The reading half from [`TcpStream::split`].
#[derive(Debug)]
pub struct ReadHalf<'a>(&'a TcpStream);

/// The writing half from [`TcpStream::split`].
#[derive(Debug)]
pub struct WriteHalf<'a>(&'a TcpStream);

/// The reading half from [`TcpStream::into_split`].
#[derive(Debug)]
pub struct OwnedReadHalf(Arc<TcpStream>);

/// The writing half from [`TcpStream::into_split`]. Dropping it [shuts down](Self::shutdown) the
/// writing.
#[derive(Debug)]
pub struct OwnedWriteHalf(Arc<TcpStream>);

impl Drop for OwnedWriteHalf {
    fn drop(&mut self) {
        // It fails only if the connection has ended already.
        _ = self.0.end_writing();
    }
}

macro_rules! halves {
    ($($type:ty),*) => {$(
        impl $type {
            fn stream(&self) -> &TcpStream {
                &self.0
            }
        }

        /// For the stream's addresses and options.
        impl AsRef<TcpStream> for $type {
            fn as_ref(&self) -> &TcpStream {
                self.stream()
            }
        }
    )*};
}

halves!(ReadHalf<'_>, WriteHalf<'_>, OwnedReadHalf, OwnedWriteHalf);
reads!(ReadHalf<'_>);
reads!(OwnedReadHalf);
writes!(WriteHalf<'_>);
writes!(OwnedWriteHalf);
