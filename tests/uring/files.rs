//! Opening and reading files.

use std::io::{ErrorKind, Write};
use std::os::fd::AsRawFd;

use coro_core::future::join_all;
use coro_core::time::{self, Duration, Instant, timeout};
use coro_core::uring::File;
use tempfile::NamedTempFile;

use crate::support::*;

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    file.write_all(bytes).unwrap();
    file
}

#[test]
fn a_read_gives_what_is_at_its_offset() {
    run(async {
        let bytes = pattern(100_000);
        let stored = file_of(&bytes);
        let file = File::open(stored.path()).await.unwrap();
        for (offset, len) in
            [(0, 0), (7, 100), (1, 16_384), (3, 16_385), (99_990, 100), (5, usize::MAX)]
        {
            let expected = &bytes[offset..usize::saturating_add(offset, len).min(bytes.len())];
            assert!(file.read_at(offset as u64, len).await.unwrap()[..] == *expected);
        }
        assert!(file.read_at(1 << 40, 10).await.unwrap().is_empty());
    });
}

#[test]
fn more_reads_than_the_pool_has_buffers_all_complete() {
    run(async {
        let bytes = pattern(2_007);
        let stored = file_of(&bytes);
        let file = File::open(stored.path()).await.unwrap();
        let reads = (0..2_000).map(|offset| file.read_at(offset, 8));
        for (read, expected) in join_all(reads).await.into_iter().zip(bytes.windows(8)) {
            assert_eq!(&read.unwrap()[..], expected);
        }
    });
}

#[test]
fn errors_name_their_cause() {
    run(async {
        let directory = tempfile::tempdir().unwrap();
        assert_eq!(errno(File::open(directory.path().join("missing")).await), libc::ENOENT);
        assert_eq!(File::open("a\0b").await.unwrap_err().kind(), ErrorKind::InvalidInput);
        let opened = File::open(directory.path()).await.unwrap();
        assert_eq!(errno(opened.read_at(0, 1).await), libc::EISDIR);
        assert_eq!(errno(opened.read_at(u64::MAX, 1).await), libc::EINVAL);
    });
}

/// Makes the next read wait for the disk, if the file is on one.
fn evict(file: &NamedTempFile) {
    file.as_file().sync_all().unwrap();
    // SAFETY: the call takes only integers.
    unsafe { libc::posix_fadvise(file.as_raw_fd(), 0, 0, libc::POSIX_FADV_DONTNEED) };
}

#[test]
fn a_dropped_or_forgotten_read_writes_only_to_its_own_buffer() {
    run(async {
        let bytes = pattern(1 << 20);
        let stored = file_of(&bytes);
        let file = File::open(stored.path()).await.unwrap();
        evict(&stored);
        forget(start(file.read_at(0, 1 << 20)));
        let dropped = start(file.read_at(0, 1 << 20));
        // This submits those too, and ends without the disk.
        file.read_at(0, 0).await.unwrap();
        drop(dropped);
        let others = vec![vec![9_u8; 1 << 20]; 4];
        assert!(file.read_at(0, 1 << 20).await.unwrap()[..] == bytes);
        assert!(others.iter().flatten().all(|&byte| byte == 9));
    });
}

#[test]
fn a_read_of_a_pipe_is_refused_and_takes_nothing() {
    run(async {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(b"hello").unwrap();
        let file = File::open(format!("/proc/self/fd/{}", reader.as_raw_fd())).await.unwrap();
        assert_eq!(errno(file.read_at(0, 2).await), libc::ESPIPE);
        drop(writer);
        assert_eq!(std::io::read_to_string(reader).unwrap(), "hello");
    });
}

#[test]
fn a_paused_clock_waits_for_an_open_and_a_read() {
    run(async {
        let stored = file_of(&pattern(1 << 20));
        time::pause();
        let before = Instant::now();
        for _ in 0..5 {
            evict(&stored);
            // A name that is not cached is looked up on a kernel thread.
            let missing = stored.path().with_extension(fastrand::u64(..).to_string());
            assert_eq!(errno(File::open(missing).await), libc::ENOENT);
            let file = File::open(stored.path()).await.unwrap();
            let read = timeout(Duration::from_secs(1), file.read_at(0, 1 << 20)).await;
            assert_eq!(read.unwrap().unwrap().len(), 1 << 20);
        }
        assert_eq!(Instant::now(), before);
        // With no file operation left, it jumps again.
        time::sleep(Duration::from_secs(1)).await;
    });
}
