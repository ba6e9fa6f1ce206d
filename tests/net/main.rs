//! Sockets on loopback, with std's as the peers.

mod addresses;
#[cfg(unix)]
mod descriptors;
mod fairness;
mod listener;
mod memory;
#[cfg(target_os = "linux")]
mod process;
mod schedulers;
mod stream;

#[expect(dead_code, reason = "the scheduler's tests use the rest")]
#[path = "../scheduler/heap.rs"]
mod heap;
#[expect(dead_code, reason = "the scheduler's tests use the rest")]
#[path = "../scheduler/support.rs"]
mod support;

use std::net as blocking;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{panic, thread};

use coro_core::Scheduler;
use coro_core::net::{TcpListener, TcpStream};

/// Fails if `test` hangs. A timeout inside it would wake the task, and so could hide a lost wake.
fn watched(test: impl FnOnce() + Send + 'static) {
    let (running, ended) = channel::<()>();
    let thread = thread::spawn(move || {
        let _running = running;
        test();
    });
    assert_eq!(ended.recv_timeout(Duration::from_secs(60)), Err(RecvTimeoutError::Disconnected));
    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
}

fn run(test: impl AsyncFnOnce() + Send + 'static) {
    watched(|| Scheduler::new().block_on(test()));
}

async fn listen() -> TcpListener {
    TcpListener::bind("127.0.0.1:0").await.unwrap()
}

fn dial(listener: &TcpListener) -> blocking::TcpStream {
    blocking::TcpStream::connect(listener.local_addr().unwrap()).unwrap()
}

/// The two ends of a connection.
async fn pair() -> (TcpStream, blocking::TcpStream) {
    let listener = listen().await;
    let peer = dial(&listener);
    (listener.accept().await.unwrap().0, peer)
}

/// Leaves `stream` registered and known to be empty, so that only an event lets it read again.
async fn cancel_a_read(stream: &mut TcpStream) {
    assert!(support::poll_once(&mut stream.read(&mut [0])).await.is_pending());
}

async fn read_byte(stream: &mut TcpStream) -> u8 {
    let mut byte = [0];
    assert_eq!(stream.read(&mut byte).await.unwrap(), 1);
    byte[0]
}

fn reset(peer: blocking::TcpStream) {
    socket2::SockRef::from(&peer).set_linger(Some(Duration::ZERO)).unwrap();
}

fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(7).fill(&mut bytes);
    bytes
}
