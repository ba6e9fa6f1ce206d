//! Tests that count or limit what the whole process has, and so run in a process of their own.

use std::error::Error;
use std::io::{self, ErrorKind, Write};
use std::process::{Command, Output};
use std::time::Duration;
use std::{env, fs, thread};

use coro_core::uring::{File, TcpListener, TcpStream};
use coro_core::{Scheduler, net, spawn};
use rlimit::Resource;

use crate::support::*;

const IS_ALONE: &str = "CORO_TEST_IS_ALONE";

/// Runs the current test again in a new process, unless this is that process.
fn rerun() -> Option<Output> {
    if env::var_os(IS_ALONE).is_some() {
        return None;
    }
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.args(["--exact", &test_name()]).env(IS_ALONE, "1").output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && stdout.contains("1 passed"), "{stdout}\n{output:?}");
    Some(output)
}

pub fn alone(test: impl AsyncFnOnce()) {
    if let Some(scheduler) = scheduler()
        && rerun().is_none()
    {
        finish(&scheduler, test());
    }
}

/// Sets the limit on descriptors, as far as the hard limit allows, and gives it.
pub fn allow_descriptors(count: u64) -> u64 {
    let hard = Resource::NOFILE.get_hard().unwrap();
    Resource::NOFILE.set(count.min(hard), hard).unwrap();
    count.min(hard)
}

fn open_descriptors() -> usize {
    fs::read_dir("/proc/self/fd").unwrap().count()
}

#[test]
fn running_out_of_descriptors_reaches_the_caller_and_passes() {
    alone(async || {
        let (listener, address) = listen().await;
        let peer = dial(address);
        allow_descriptors(0);
        let failures = [listener.accept().await, listener.accept().await];
        allow_descriptors(u64::MAX);
        assert_eq!(failures.map(errno), [libc::EMFILE; 2]);
        assert_eq!(listener.accept().await.unwrap().1, peer.local_addr().unwrap());
    });
}

#[test]
fn dropped_operations_and_resets_leak_no_descriptor() {
    alone(async || {
        let before = open_descriptors();
        for round in 0..200 {
            let (listener, address) = listen().await;
            let (stream, peer) = pair().await;
            let futures = (
                start(listener.accept()),
                start(TcpStream::connect(address)),
                start(File::open(env::current_exe().unwrap())),
                start(stream.recv()),
            );
            if round % 2 == 0 {
                turn().await;
            }
            reset(peer);
            drop(futures);
        }
        // An open that a kernel thread had begun is closed when it ends.
        while open_descriptors() != before {
            turn().await;
        }
    });
}

#[test]
fn a_dropped_scheduler_leaves_no_descriptor() {
    if scheduler().is_none() || rerun().is_some() {
        return;
    }
    let before = open_descriptors();
    for _ in 0..20 {
        finish(&Scheduler::new(), async {
            let (listener, address) = listen().await;
            let (stream, peer) = pair().await;
            spawn(async move { listener.accept().await });
            spawn(async move { (stream.recv().await, peer) });
            turn().await;
            drop(start(File::open(env::current_exe().unwrap())));
            drop(dial(address));
        });
        assert_eq!(open_descriptors(), before);
    }
}

#[test]
fn a_broken_connection_raises_no_sigpipe() {
    alone(async || {
        // SAFETY: it sets no handler, only the default of ending the process.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        let (stream, _peer) = pair().await;
        stream.shutdown().await.unwrap();
        assert_eq!(errno(stream.send_all("!".into()).await), libc::EPIPE);
    });
}

#[test]
fn a_signal_does_not_disturb_a_sleep_in_the_ring() {
    extern "C" fn ignore(_: i32) {}

    alone(async || {
        // SAFETY: the handler does nothing.
        let sleeper = unsafe {
            libc::signal(libc::SIGUSR1, ignore as *const () as libc::sighandler_t);
            libc::pthread_self() as usize
        };
        let (stream, mut peer) = pair().await;
        let signaller = thread::spawn(move || {
            for _ in 0..10 {
                thread::sleep(Duration::from_millis(2));
                // SAFETY: that thread lives until it has the byte below.
                unsafe { libc::pthread_kill(sleeper as libc::pthread_t, libc::SIGUSR1) };
            }
            peer.write_all(b"!").unwrap();
        });
        assert_eq!(&stream.recv().await.unwrap()[..], b"!");
        signaller.join().unwrap();
    });
}

/// Makes `io_uring_setup` fail on this thread, as Docker's default profile does with `EPERM`.
fn fail_setup_with(errno: i32) {
    let step = |code: u32, skip_if_not: u8, k: u32| libc::sock_filter {
        code: code as u16,
        jt: 0,
        jf: skip_if_not,
        k,
    };
    let mut steps = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JEQ, 1, libc::SYS_io_uring_setup as u32),
        step(libc::BPF_RET, 0, libc::SECCOMP_RET_ERRNO | errno as u32),
        step(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    let program = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    // SAFETY: `program` and its steps outlive the call, which copies them.
    unsafe {
        assert_eq!(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize), 0);
        let mode = libc::SECCOMP_MODE_FILTER as usize;
        assert_eq!(libc::prctl(libc::PR_SET_SECCOMP, mode, &program), 0);
    }
}

#[test]
fn a_refusal_names_the_epoll_driver_which_still_works() {
    if let Some(output) = rerun() {
        return assert!(String::from_utf8_lossy(&output.stderr).contains("SKIPPED"));
    }
    fail_setup_with(libc::EPERM);
    assert!(scheduler().is_none());
    finish(&Scheduler::new(), async {
        let listener = net::TcpListener::bind(ANY_PORT).await.unwrap();
        for error in [
            TcpListener::bind(ANY_PORT).await.unwrap_err(),
            TcpStream::connect(listener.local_addr().unwrap()).await.unwrap_err(),
            File::open(env::current_exe().unwrap()).await.unwrap_err(),
        ] {
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            let message = error.to_string();
            assert!(
                ["refused io_uring", "epoll", "coro_core::net"]
                    .iter()
                    .all(|part| message.contains(part))
            );
            let cause = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
            assert_eq!(cause.raw_os_error(), Some(libc::EPERM));
        }
        let _peer = dial(listener.local_addr().unwrap());
        listener.accept().await.unwrap();
    });
}

#[test]
fn a_shortage_at_setup_is_not_blamed_on_the_kernel() {
    alone(async || {
        for code in [libc::ENOMEM, libc::EAGAIN, libc::EMFILE] {
            let setup = thread::spawn(move || {
                fail_setup_with(code);
                errno(Scheduler::new().block_on(TcpListener::bind(ANY_PORT)))
            });
            assert_eq!(setup.join().unwrap(), code);
        }
    });
}
