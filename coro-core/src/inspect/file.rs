//! A recording's file. It is locked against other recordings, and always ends with a whole line.

use std::format;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

#[cfg(unix)]
const OWNER_ONLY: u32 = 0o600;

#[derive(Debug)]
pub(super) struct RecordingFile {
    /// Not buffered, since the program may be killed at any moment.
    file: File,
    path: PathBuf,
    length: u64,
    /// A pipe or a device can only be added to.
    is_regular: bool,
}

impl RecordingFile {
    /// Empties the file, unless another recording has it: that is [`ErrorKind::ResourceBusy`].
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        Self::open(path, File::options().create(true))
    }

    /// For a path that the user did not name. If it is taken, that is [`ErrorKind::AlreadyExists`].
    pub(super) fn create_new(path: &Path) -> io::Result<Self> {
        Self::open(path, File::options().create_new(true))
    }

    fn open(path: &Path, options: &mut OpenOptions) -> io::Result<Self> {
        // It holds the values of locals, so only its owner may read it.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(options, OWNER_ONLY);
        let mut create = || {
            let file = options.write(true).open(path)?;
            let is_regular = file.metadata()?.is_file();
            // A file system that has no locks can still take a recording.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::new(ErrorKind::ResourceBusy, "another recording has it"));
            }
            if is_regular {
                #[cfg(unix)]
                file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(OWNER_ONLY))?;
                file.set_len(0)?;
            }
            Ok(Self { file, path: path.into(), length: 0, is_regular })
        };
        create().map_err(|cause| explain(path, &cause))
    }

    pub(super) fn append(&mut self, lines: &str) -> io::Result<()> {
        if let Err(cause) = self.file.write_all(lines.as_bytes()) {
            // A full disk may have taken half a line.
            let _ = self.file.set_len(self.length);
            return Err(explain(&self.path, &cause));
        }
        self.length += lines.len() as u64;
        Ok(())
    }

    /// Puts `lines` in place of the last `bytes`. A pipe keeps what it was given.
    pub(super) fn replace_end(&mut self, bytes: u64, lines: &str) -> io::Result<()> {
        if !self.is_regular {
            return Ok(());
        }
        self.length -= bytes;
        // The file is cut first. A kill then loses these lines, but leaves no end of an older one.
        let cut = self.file.set_len(self.length);
        cut.and_then(|()| self.file.seek(SeekFrom::Start(self.length)))
            .map_err(|cause| explain(&self.path, &cause))?;
        self.append(lines)
    }
}

impl Drop for RecordingFile {
    fn drop(&mut self) {
        // Closing is not enough: a child process that is just starting shares the lock.
        let _ = self.file.unlock();
    }
}

fn explain(path: &Path, cause: &io::Error) -> io::Error {
    let message = format!("cannot write the recording to `{}`: {cause}", path.display());
    io::Error::new(cause.kind(), message)
}
