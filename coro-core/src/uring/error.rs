//! The errors that are not an operation's `errno`.

use core::error::Error;
use core::fmt;
use std::io;

#[derive(Debug)]
struct Refused(io::Error);

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "the kernel refused io_uring, which needs Linux 6.1 or later and may be forbidden by \
             a container's seccomp profile or by `kernel.io_uring_disabled` (the epoll driver, \
             `coro_core::net`, works without it)",
        )
    }
}

impl Error for Refused {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&self.0)
    }
}

pub(super) fn explain_setup(cause: io::Error) -> io::Error {
    match cause.raw_os_error() {
        // This passes, and epoll would do no better.
        Some(libc::EMFILE | libc::ENFILE) => cause,
        _ => io::Error::new(io::ErrorKind::Unsupported, Refused(cause)),
    }
}

pub(super) fn no_scheduler() -> io::Error {
    io::Error::other("`coro_core::uring` needs a running scheduler: use `block_on` or `spawn`")
}

pub(super) fn other_scheduler() -> io::Error {
    io::Error::other(
        "an io_uring socket or file works only under the scheduler that made it, \
         which is not running or has been dropped",
    )
}
