//! Explaining why a ring could not be set up.

use std::io;

#[derive(Debug, thiserror::Error)]
#[error(
    "the kernel refused io_uring, which needs Linux 6.1 or later and may be forbidden by a \
     container's seccomp profile or by `kernel.io_uring_disabled` (the epoll driver, \
     `coro_core::net`, works without it)"
)]
struct Refused(#[source] io::Error);

pub(super) fn explain_setup(cause: io::Error) -> io::Error {
    match cause.raw_os_error() {
        // No such call, an unknown flag, or a policy.
        Some(libc::ENOSYS | libc::EINVAL | libc::EOPNOTSUPP | libc::EPERM | libc::EACCES) => {
            io::Error::new(io::ErrorKind::Unsupported, Refused(cause))
        }
        // Such as a lack of memory or descriptors, which may pass.
        _ => cause,
    }
}
