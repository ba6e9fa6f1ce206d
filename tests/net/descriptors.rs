//! `AsyncFd`, on pipes.

use std::future::poll_fn;
use std::io::{ErrorKind, Read, Write, pipe};

use coro_core::net::AsyncFd;
use coro_core::spawn;

use crate::support::{poll_once, settle};
use crate::{noise, run};

#[test]
fn a_pipe_carries_more_than_it_holds_and_then_ends() {
    run(async || {
        let (reader, writer) = pipe().unwrap();
        let (mut reader, writer) = (AsyncFd::new(reader).unwrap(), AsyncFd::new(writer).unwrap());
        spawn(async move {
            let mut left = &noise(1 << 20)[..];
            while !left.is_empty() {
                left = &left[writer.write_with(|mut pipe| pipe.write(left)).await.unwrap()..];
            }
        });
        let (mut received, mut buffer) = (Vec::new(), [0; 5_000]);
        loop {
            let read = poll_fn(|cx| reader.poll_read_with(cx, |mut pipe| pipe.read(&mut buffer)));
            match read.await.unwrap() {
                0 => break,
                count => received.extend_from_slice(&buffer[..count]),
            }
        }
        assert!(received == noise(1 << 20));
    });
}

#[test]
fn closing_the_far_end_wakes_a_writer_on_a_full_pipe() {
    run(async || {
        let (reader, writer) = pipe().unwrap();
        let mut writer = AsyncFd::new(writer).unwrap();
        writer.writable().await.unwrap();
        while writer.get_ref().write(&[0; 4_096]).is_ok() {}
        let write =
            spawn(poll_fn(move |cx| writer.poll_write_with(cx, |mut pipe| pipe.write(b"!"))));
        settle().await;
        drop(reader);
        assert_eq!(write.await.unwrap().unwrap_err().kind(), ErrorKind::BrokenPipe);
    });
}

#[test]
fn readiness_lasts_until_it_is_cleared_and_a_newer_event_survives_that() {
    run(async || {
        let (reader, mut writer) = pipe().unwrap();
        let reader = AsyncFd::new(reader).unwrap();
        let drain = || reader.get_ref().read_to_end(&mut Vec::new()).unwrap_err().kind();
        assert!(poll_once(&mut reader.readable()).await.is_pending());
        writer.write_all(b"1").unwrap();
        reader.readable().await.unwrap();
        let stale = reader.readable().await.unwrap();
        assert_eq!(drain(), ErrorKind::WouldBlock);

        writer.write_all(b"2").unwrap();
        settle().await;
        stale.clear_ready();
        let fresh = reader.readable().await.unwrap();
        assert_eq!(drain(), ErrorKind::WouldBlock);
        fresh.clear_ready();
        assert!(poll_once(&mut reader.readable()).await.is_pending());
    });
}

#[test]
fn a_descriptor_that_was_given_back_is_deregistered_and_can_be_wrapped_again() {
    run(async || {
        let (mut reader, mut writer) = pipe().unwrap();
        for byte in 0..3 {
            let wrapped = AsyncFd::new(reader).unwrap();
            writer.write_all(&[byte]).unwrap();
            let mut buffer = [9];
            wrapped.read_with(|mut pipe| pipe.read(&mut buffer)).await.unwrap();
            assert_eq!(buffer, [byte]);
            reader = wrapped.into_inner();
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn waiting_for_a_regular_file_is_an_error() {
    run(async || {
        let file = AsyncFd::new(tempfile::tempfile().unwrap()).unwrap();
        assert_eq!(file.readable().await.unwrap_err().kind(), ErrorKind::PermissionDenied);
    });
}
