//! Waiting for any descriptor.

use core::fmt;
use core::future::poll_fn;
use core::task::{Context, Poll};
use std::io;
use std::os::fd::AsFd;

use super::registration::Registration;
use crate::driver::{Direction, Readiness, ReadyEvent};

/// Lets tasks wait for a pipe, a device or any other descriptor that the system can watch. Unix only.
///
/// Any number of tasks may wait at once. A regular file cannot be watched, and on Linux waiting for
/// one is an error.
///
/// ```
/// use std::io::{Read, Write};
///
/// let (reader, mut writer) = std::io::pipe()?;
/// let reader = coro_core::net::AsyncFd::new(reader)?;
/// std::thread::spawn(move || writer.write_all(b"hi"));
///
/// let mut buffer = [0; 16];
/// let count = coro_core::block_on(reader.read_with(|mut pipe| pipe.read(&mut buffer)))?;
/// assert_eq!(&buffer[..count], b"hi");
/// # std::io::Result::Ok(())
/// ```
pub struct AsyncFd<T> {
    registration: Registration,
    inner: T,
}

impl<T: AsFd> AsyncFd<T> {
    /// Takes `inner`, and makes it non-blocking. Duplicates of the descriptor share that setting.
    pub fn new(mut inner: T) -> io::Result<Self> {
        // This is `fcntl`, which works on any descriptor.
        socket2::SockRef::from(&inner).set_nonblocking(true)?;
        Ok(Self { registration: Registration::new(&mut inner, Readiness::default())?, inner })
    }

    /// What it wraps.
    pub fn get_ref(&self) -> &T {
        &self.inner
    }

    /// Stops watching, and gives back what it wraps, still non-blocking.
    pub fn into_inner(self) -> T {
        self.inner
    }

    /// Calls `read` whenever the descriptor seems readable, until it gives anything but the errors
    /// `WouldBlock` and `Interrupted`.
    ///
    /// # Cancellation
    ///
    /// Nothing is lost: what `read` gives is returned in the same poll.
    pub fn read_with<R>(
        &self,
        mut read: impl FnMut(&T) -> io::Result<R>,
    ) -> impl Future<Output = io::Result<R>> {
        self.registration.io(Direction::Read, move || read(&self.inner))
    }

    /// Like [`read_with`](Self::read_with), for writing.
    ///
    /// # Cancellation
    ///
    /// If it is cancelled, no call of `write` has succeeded.
    pub fn write_with<R>(
        &self,
        mut write: impl FnMut(&T) -> io::Result<R>,
    ) -> impl Future<Output = io::Result<R>> {
        self.registration.io(Direction::Write, move || write(&self.inner))
    }

    /// One poll of [`read_with`](Self::read_with), for implementing `AsyncRead`.
    pub fn poll_read_with<R>(
        &mut self,
        cx: &mut Context<'_>,
        mut read: impl FnMut(&T) -> io::Result<R>,
    ) -> Poll<io::Result<R>> {
        self.registration.poll_exclusive(cx, Direction::Read, |_| read(&self.inner))
    }

    /// One poll of [`write_with`](Self::write_with), for implementing `AsyncWrite`.
    pub fn poll_write_with<R>(
        &mut self,
        cx: &mut Context<'_>,
        mut write: impl FnMut(&T) -> io::Result<R>,
    ) -> Poll<io::Result<R>> {
        self.registration.poll_exclusive(cx, Direction::Write, |_| write(&self.inner))
    }

    /// Waits until the descriptor seems readable. It goes on seeming so until
    /// [`ReadyGuard::clear_ready`] is called.
    ///
    /// # Cancellation
    ///
    /// The readiness stays for the next call.
    pub fn readable(&self) -> impl Future<Output = io::Result<ReadyGuard<'_>>> {
        self.ready(Direction::Read)
    }

    /// Like [`readable`](Self::readable), for writing.
    ///
    /// # Cancellation
    ///
    /// The readiness stays for the next call.
    pub fn writable(&self) -> impl Future<Output = io::Result<ReadyGuard<'_>>> {
        self.ready(Direction::Write)
    }

    fn ready(&self, direction: Direction) -> impl Future<Output = io::Result<ReadyGuard<'_>>> {
        let registration = &self.registration;
        let mut waiter = registration.waiters(direction).shared();
        poll_fn(move |cx| {
            let ready = registration.poll_ready(cx, direction, &mut waiter);
            ready.map_ok(|event| ReadyGuard { readiness: &registration.readiness, event })
        })
    }
}

impl<T: fmt::Debug> fmt::Debug for AsyncFd<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AsyncFd").field(&self.inner).finish()
    }
}

/// Says that an [`AsyncFd`] seemed ready. Dropping it keeps the readiness.
pub struct ReadyGuard<'a> {
    readiness: &'a Readiness,
    event: ReadyEvent,
}

impl ReadyGuard<'_> {
    /// Makes the next wait last until a new event. Call it only after an operation has said
    /// `WouldBlock`: no event comes for what is there already.
    pub fn clear_ready(self) {
        self.readiness.clear(self.event);
    }
}

impl fmt::Debug for ReadyGuard<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadyGuard").finish_non_exhaustive()
    }
}
