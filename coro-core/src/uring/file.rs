//! Reading files.

use std::ffi::CString;
use std::io::{self, ErrorKind, Seek};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;

use super::descriptor::Descriptor;
use super::kernel::Operation;
use super::request::Request;
use super::{Buffer, Ring};
use crate::net::socket::forward_io_traits;
use crate::{async_fn, await_task};

/// The most that one read gives, so that a careless length cannot ask for all of memory.
const LONGEST_READ: usize = 2 * 1024 * 1024;

/// A file that is open for reading. Neither opening nor reading blocks the scheduler's thread.
///
/// ```
/// use coro_core::uring::File;
/// use coro_core::{async_fn, await_task, block_on};
///
/// #[async_fn]
/// fn read_own_magic() -> std::io::Result<()> {
///     let file = await_task!(File::open(std::env::current_exe()?))?;
///     let magic = await_task!(file.read_at(1, 3))?;
///     assert_eq!(&magic[..], b"ELF");
///     Ok(())
/// }
/// # match block_on(read_own_magic()) {
/// #     Err(error) if error.kind() == std::io::ErrorKind::Unsupported => eprintln!("skipped: {error}"),
/// #     result => result.unwrap(),
/// # }
/// ```
pub struct File {
    file: Descriptor<std::fs::File>,
    is_seekable: bool,
}

impl File {
    /// Opens a file for reading.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](io::ErrorKind::Unsupported) if the kernel refuses io_uring.
    ///
    /// # Cancellation
    ///
    /// If the file was opened all the same, it is closed.
    #[async_fn]
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = CString::new(path.as_ref().as_os_str().as_bytes())?;
        let ring = Ring::current()?;
        let open = Request::new(&ring).once(move |reply| Operation::open(path.into(), reply));
        let mut file = std::fs::File::from(await_task!(open)?);
        let is_seekable =
            !file.stream_position().is_err_and(|e| e.kind() == ErrorKind::NotSeekable);
        Ok(Self { file: Descriptor { io: Rc::new(file), ring }, is_seekable })
    }

    /// Reads up to `len` bytes, and at most 2 MiB, from `offset` on. It gives an empty buffer at the
    /// end of the file. Several reads may be under way at once.
    ///
    /// # Errors
    ///
    /// `ESPIPE` for a pipe, a terminal or anything else that has no offsets, as from `pread`. Read
    /// those with [`AsyncFd`](crate::net::AsyncFd).
    ///
    /// # Cancellation
    ///
    /// Nothing is lost, since a read moves no cursor.
    #[async_fn]
    pub fn read_at(&self, offset: u64, len: usize) -> io::Result<Buffer> {
        // As `pread` answers. io_uring would take the last offset of all to mean "at the cursor".
        if i64::try_from(offset).is_err() {
            return Err(io::Error::from_raw_os_error(libc::EINVAL));
        }
        // io_uring would ignore the offset, and a dropped read would take its bytes with it.
        if !self.is_seekable {
            return Err(io::Error::from_raw_os_error(libc::ESPIPE));
        }
        let len = len.min(LONGEST_READ);
        let buffer = self.file.ring.pool.with_capacity(len);
        let read = move |fd, reply| Operation::read(fd, offset, len as u32, buffer, reply);
        await_task!(self.file.once(read))
    }
}

forward_io_traits!(File, file.io);
