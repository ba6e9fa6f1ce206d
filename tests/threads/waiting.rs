//! Waits that fail the test where a lost wake would hang it.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use coro_core::threads::{JoinHandle, Pool};
use coro_core::{JoinError, block_on};

use crate::support::ms;

pub const PATIENCE: Duration = Duration::from_secs(30);

#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(ms(1));
    }
}

#[track_caller]
pub fn join<T>(task: JoinHandle<T>) -> Result<T, JoinError> {
    // Only the timer's wake can end a wait that lost its own, so taking that long is a failure too.
    let start = Instant::now();
    let result = block_on(coro_core::time::timeout(PATIENCE, task));
    assert!(start.elapsed() < PATIENCE, "the task's end never came");
    result.unwrap()
}

/// Keeps a thread from doing anything else until it is dropped.
pub struct Gate {
    _open_on_drop: mpsc::Sender<()>,
    reached: mpsc::Receiver<()>,
}

impl Gate {
    /// The gate, and the call that waits at it.
    pub fn new() -> (Self, impl FnOnce() + Send) {
        let (_open_on_drop, opened) = mpsc::channel();
        let (reach, reached) = mpsc::channel();
        let wait = move || {
            _ = reach.send(());
            _ = opened.recv();
        };
        (Self { _open_on_drop, reached }, wait)
    }

    /// Ties up one of the workers.
    pub fn occupy(pool: &Pool) -> Self {
        let (gate, wait) = Self::new();
        pool.spawn(async { wait() });
        gate.until_reached()
    }

    #[track_caller]
    pub fn until_reached(self) -> Self {
        self.reached.recv_timeout(PATIENCE).expect("a thread should reach the gate");
        self
    }
}
