//! Descriptors and signals. They belong to the whole process, so each test runs in one of its own.

use std::fs::{self, File};
use std::io::{ErrorKind, IoSlice, Read, Write};
use std::process::Command;
use std::{env, iter, thread};

use coro_core::{Scheduler, spawn};
use futures_util::AsyncWriteExt;
use rlimit::Resource;

use crate::support::{poll_once, settle};
use crate::{cancel_a_read, dial, listen, pair, read_byte, reset, run};

fn alone(test: impl FnOnce()) {
    const IS_CHILD: &str = "CORO_TEST_IS_ALONE";
    if env::var_os(IS_CHILD).is_some() {
        return test();
    }
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", thread::current().name().unwrap()]).env(IS_CHILD, "1");
    let output = child.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains(" 1 passed"), "{output:?}");
}

fn open_descriptors() -> usize {
    fs::read_dir("/proc/self/fd").unwrap().count()
}

#[test]
fn accept_reports_that_descriptors_ran_out_and_keeps_the_connection() {
    alone(|| {
        run(async || {
            let listener = listen().await;
            assert!(poll_once(&mut listener.accept()).await.is_pending());
            let peer = dial(&listener);
            Resource::NOFILE.set(64, 64).unwrap();
            let hoard: Vec<_> = iter::from_fn(|| File::open("/dev/null").ok()).collect();
            for _ in 0..3 {
                assert_eq!(listener.accept().await.unwrap_err().raw_os_error(), Some(libc::EMFILE));
            }
            drop(hoard);
            assert_eq!(listener.accept().await.unwrap().1, peer.local_addr().unwrap());
        });
    });
}

#[test]
fn no_descriptor_outlives_its_socket_or_its_scheduler() {
    alone(|| {
        let at_start = open_descriptors();
        let scheduler = Scheduler::new();
        let survivor = scheduler.block_on(async {
            let (mut survivor, _peer) = pair().await;
            cancel_a_read(&mut survivor).await;
            let before = open_descriptors();
            for _ in 0..1_000 {
                let (mut stream, peer) = pair().await;
                cancel_a_read(&mut stream).await;
                reset(peer);
                stream.read(&mut [0]).await.unwrap_err();
            }
            assert_eq!(open_descriptors(), before);
            spawn(async { listen().await.accept().await });
            settle().await;
            survivor
        });
        drop(scheduler);
        assert_eq!(open_descriptors(), at_start + 1);
        drop(survivor);
        assert_eq!(open_descriptors(), at_start);
    });
}

#[test]
fn writing_to_a_broken_connection_raises_no_signal() {
    alone(|| {
        // SAFETY: the default action, which ends the process, runs no code of ours.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        run(async || {
            let (mut stream, peer) = pair().await;
            reset(peer);
            stream.read(&mut [0]).await.unwrap_err();
            assert_eq!(stream.write(b"!").await.unwrap_err().kind(), ErrorKind::BrokenPipe);
            let parts = [IoSlice::new(b"a"), IoSlice::new(b"b")];
            assert_eq!(
                stream.write_vectored(&parts).await.unwrap_err().kind(),
                ErrorKind::BrokenPipe
            );
        });
    });
}

#[test]
fn a_crowd_fits_in_the_backlog_and_each_gets_its_own_answer() {
    alone(|| {
        let backlog = fs::read_to_string("/proc/sys/net/core/somaxconn").unwrap();
        let descriptors = rlimit::increase_nofile_limit(10_100).unwrap() as usize;
        let crowd = 5_000.min((descriptors - 100) / 2);
        let queued = crowd.min(backlog.trim().parse().unwrap());
        run(async move || {
            let listener = listen().await;
            // Nobody accepts yet, so one that did not fit would wait here for ever.
            let mut peers: Vec<_> = (0..queued).map(|_| dial(&listener)).collect();
            let mut tasks = Vec::new();
            for _ in 0..crowd {
                let (mut stream, _) = listener.accept().await.unwrap();
                tasks.push(spawn(async move {
                    let byte = read_byte(&mut stream).await;
                    stream.write_all(&[byte]).await.unwrap();
                }));
                if peers.len() < crowd {
                    peers.push(dial(&listener));
                }
            }
            settle().await;
            for (index, mut peer) in peers.iter().enumerate() {
                peer.write_all(&[index as u8]).unwrap();
            }
            for task in tasks {
                task.await.unwrap();
            }
            for (index, mut peer) in peers.into_iter().enumerate() {
                let mut answer = Vec::new();
                peer.read_to_end(&mut answer).unwrap();
                assert_eq!(answer, [index as u8]);
            }
        });
    });
}
