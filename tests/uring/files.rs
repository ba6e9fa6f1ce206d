//! Opening and reading files.

use std::io::{ErrorKind, Write};
use std::os::fd::AsRawFd;

use coro_core::future::join_all;
use coro_core::uring::File;
use tempfile::NamedTempFile;

use crate::support::*;

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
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

#[test]
fn a_forgotten_read_writes_only_to_its_own_buffer() {
    run(async {
        // A pipe keeps a read waiting, as a slow disk would.
        let (reader, mut writer) = std::io::pipe().unwrap();
        let file = File::open(format!("/proc/self/fd/{}", reader.as_raw_fd())).await.unwrap();
        forget(start(file.read_at(0, 20_000)));
        let dropped = start(file.read_at(0, 20_000));
        turn().await;
        drop(dropped);
        let others = vec![vec![9_u8; 20_000]; 100];
        writer.write_all(&[1; 40_000]).unwrap();
        turn().await;
        assert!(others.iter().all(|other| *other == [9; 20_000]));
        // The forgotten read took its share, and the dropped one took none.
        assert_eq!(file.read_at(0, 40_000).await.unwrap().len(), 20_000);
    });
}
