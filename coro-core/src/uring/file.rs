//! Reading files.

use core::fmt;
use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;

use super::descriptor::Descriptor;
use super::kernel::Operation;
use super::request::Request;
use super::{Buffer, Ring};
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
pub struct File(Descriptor);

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
        let fd = await_task!(open_on(&ring, path))?;
        Ok(Self(Descriptor::new(fd, ring)))
    }

    /// Reads up to `len` bytes, and at most 2 MiB, from `offset` on. It gives an empty buffer at the
    /// end of the file. Several reads may be under way at once.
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
        await_task!(self.read(offset, len.min(LONGEST_READ)))
    }

    fn read(&self, offset: u64, len: usize) -> impl Future<Output = io::Result<Buffer>> {
        self.0.request().once(move |reply| {
            let buffer = self.0.ring.pool.with_room(len);
            Operation::Read { fd: self.0.share(), offset, len: len as u32, buffer, reply }
        })
    }
}

fn open_on(ring: &Rc<Ring>, path: CString) -> impl Future<Output = io::Result<OwnedFd>> {
    Request::new(ring).once(|reply| Operation::Open { path: Rc::new(path), reply })
}

impl AsFd for File {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.as_fd()).finish()
    }
}
