//! A stream in two halves, so that a read and a write can wait at once.

use std::sync::Arc;

use super::TcpStream;
use super::socket::shutdown_write;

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
        _ = shutdown_write(&*self.0);
    }
}

macro_rules! impl_as_ref {
    ($($type:ty),*) => {$(
        /// For the stream's addresses and options.
        impl AsRef<TcpStream> for $type {
            fn as_ref(&self) -> &TcpStream {
                &self.0
            }
        }
    )*};
}

impl_as_ref!(ReadHalf<'_>, WriteHalf<'_>, OwnedReadHalf, OwnedWriteHalf);
