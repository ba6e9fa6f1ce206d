use std::io::{self, ErrorKind, Read, Write};
use std::net::{self, SocketAddr};
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};
use std::thread;
use std::time::Duration;

use coro_core::Scheduler;
use coro_core::time::{sleep, timeout};
use coro_core::uring::{TcpListener, TcpStream};

pub const ANY_PORT: &str = "127.0.0.1:0";
/// Only a test that hangs takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// More than the two sockets of a connection can hold.
pub const TOO_MUCH: usize = 32 << 20;

/// A scheduler with a ring, or else `None` and a line that says why the test is skipped.
pub fn scheduler() -> Option<Scheduler> {
    let scheduler = Scheduler::new();
    match scheduler.block_on(TcpListener::bind(ANY_PORT)) {
        Ok(_) => Some(scheduler),
        Err(error) if error.kind() == ErrorKind::Unsupported => {
            let line = format!("SKIPPED {}: {error}\n", test_name());
            // The harness would hide an `eprintln!` from a test that passes.
            io::stderr().write_all(line.as_bytes()).unwrap();
            None
        }
        Err(error) => panic!("{error}"),
    }
}

pub fn test_name() -> String {
    thread::current().name().unwrap().to_owned()
}

pub fn run(test: impl Future<Output = ()>) {
    if let Some(scheduler) = scheduler() {
        finish(&scheduler, test);
    }
}

/// Fails if the time runs out, even if that wake would have let `future` finish.
pub fn finish<T>(scheduler: &Scheduler, future: impl Future<Output = T>) -> T {
    let start = std::time::Instant::now();
    let output = scheduler.block_on(async { timeout(PATIENCE, future).await });
    assert!(start.elapsed() < PATIENCE, "the test hung");
    output.unwrap()
}

pub async fn listen() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind(ANY_PORT).await.unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

pub fn dial(address: SocketAddr) -> net::TcpStream {
    let peer = net::TcpStream::connect_timeout(&address, PATIENCE).unwrap();
    peer.set_read_timeout(Some(PATIENCE)).unwrap();
    peer.set_nodelay(true).unwrap();
    peer
}

/// Our end of a connection, and std's.
pub async fn pair() -> (TcpStream, net::TcpStream) {
    let (listener, address) = listen().await;
    let peer = dial(address);
    (listener.accept().await.unwrap().0, peer)
}

pub async fn pairs(count: usize) -> Vec<(TcpStream, net::TcpStream)> {
    let mut pairs = Vec::new();
    for _ in 0..count {
        pairs.push(pair().await);
    }
    pairs
}

pub fn reset(peer: net::TcpStream) {
    socket2::SockRef::from(&peer).set_linger(Some(Duration::ZERO)).unwrap();
}

/// Polls once, which queues the operation. The scheduler's next turn submits it.
pub fn start<F: Future>(future: F) -> Pin<Box<F>> {
    let mut future = Box::pin(future);
    let poll = future.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    assert!(matches!(poll, Poll::Pending));
    future
}

/// Lets the scheduler turn.
pub async fn turn() {
    sleep(Duration::from_millis(1)).await;
}

/// As `mem::forget`, but the leak checker can still reach it.
pub fn forget<T>(value: T) {
    static FORGOTTEN: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    FORGOTTEN.lock().unwrap().push(Box::into_raw(Box::new(value)) as usize);
}

/// Bytes in which a lost, repeated or moved stretch shows.
pub fn pattern(len: usize) -> Vec<u8> {
    let mut period = vec![0; 65_537];
    fastrand::Rng::with_seed(1).fill(&mut period);
    let mut bytes = period.repeat(len.div_ceil(period.len()));
    bytes.truncate(len);
    bytes
}

pub fn read_to_end(mut peer: net::TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    peer.read_to_end(&mut bytes).unwrap();
    bytes
}

pub async fn recv_to_end(stream: &TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        match stream.recv().await.unwrap() {
            buffer if buffer.is_empty() => return bytes,
            buffer => bytes.extend_from_slice(&buffer),
        }
    }
}

#[track_caller]
pub fn errno<T>(result: io::Result<T>) -> i32 {
    result.err().expect("it should fail").raw_os_error().expect("it should have an errno")
}
