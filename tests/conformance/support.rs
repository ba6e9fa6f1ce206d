//! What every case imports. It makes behaviour visible on stdout.

#![allow(dead_code, reason = "each case in `tests/ui` uses only a part")]

use std::fmt::Debug;
pub use std::future::Future; // Not in the prelude of edition 2021.
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker};

const MAX_POLLS: usize = 1000;

/// How many polls `run` has been about to make, over all its calls.
static POLLS: AtomicUsize = AtomicUsize::new(0);

/// The poll that `run` replaces with a cancellation.
static CANCELLED_POLL: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Prints its name when dropped.
#[derive(Debug)]
pub struct Loud(pub &'static str);

impl Loud {
    pub fn name(&self) -> &'static str {
        self.0
    }

    pub fn touch(&self) {
        println!("touch {}", self.0);
    }
}

impl Drop for Loud {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}

/// Prints `label` and returns `value`, to show when an expression is evaluated.
pub fn note<T>(label: &str, value: T) -> T {
    println!("eval {label}");
    value
}

/// Compiles only if `value` is `Send`.
pub fn require_send<T: Send>(value: T) -> T {
    value
}

/// A hand-written future that wakes and is pending once, then gives `value`.
pub fn later<T>(value: T) -> Later<T> {
    Later { value: Some(value), waited: false }
}

pub struct Later<T> {
    value: Option<T>,
    waited: bool,
}

impl<T> Unpin for Later<T> {}

impl<T> Future for Later<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        if self.waited {
            return Poll::Ready(self.value.take().expect("`later` polled after completion"));
        }
        self.waited = true;
        cx.waker().wake_by_ref();
        Poll::Pending
    }
}

struct WakeCount(AtomicUsize);

impl Wake for WakeCount {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Relaxed);
    }
}

/// Overwrites dead stack frames, so that a pointer left dangling into one reads garbage.
#[inline(never)]
fn scribble() {
    std::hint::black_box(&mut [0xA5u8; 1 << 16]);
}

/// Polls once and prints a `Pending`. The waker is new each time, so a stale one shows as 0 wakes.
pub fn poll_once<F: Future + ?Sized>(future: Pin<&mut F>) -> Poll<F::Output> {
    let count = Arc::new(WakeCount(AtomicUsize::new(0)));
    let poll = future.poll(&mut Context::from_waker(&Waker::from(count.clone())));
    scribble();
    match (&poll, count.0.load(Relaxed)) {
        (Poll::Pending, wakes) => println!("pending, wakes: {wakes}"),
        (Poll::Ready(_), 0) => {}
        (Poll::Ready(_), wakes) => println!("finished, wakes: {wakes}"),
    }
    poll
}

/// Polls at most `limit` times, then drops the future. Returns whether it finished.
pub fn poll_then_drop<F: Future<Output: Debug>>(future: F, limit: usize) -> bool {
    poll_while(future, |polls| polls < limit)
}

fn poll_while<F: Future<Output: Debug>>(future: F, go_on: impl Fn(usize) -> bool) -> bool {
    // `tests/bench` asks for these, to compare the two builds.
    if std::env::var_os("CORO_FRAME_SIZES").is_some() {
        eprintln!("frame: {}", size_of::<F>());
    }
    let mut future = Box::pin(future);
    for _ in (0..).take_while(|&polls| go_on(polls)) {
        if let Poll::Ready(value) = poll_once(future.as_mut()) {
            println!("ready: {value:?}");
            return true;
        }
    }
    println!("cancel");
    false
}

/// Polls to completion and prints the result, unless `run_and_cancel_everywhere` cuts it short.
pub fn run<F: Future<Output: Debug>>(future: F) {
    poll_while(future, |polls| {
        assert!(polls < MAX_POLLS, "never finished");
        POLLS.fetch_add(1, Relaxed) != CANCELLED_POLL.load(Relaxed)
    });
}

/// Runs a case, then again for each poll that `run` made, dropping the future in its place.
pub fn run_and_cancel_everywhere(case: fn()) {
    case();
    for poll in 0..POLLS.load(Relaxed) {
        println!("== cancelled at poll {poll}");
        POLLS.store(0, Relaxed);
        CANCELLED_POLL.store(poll, Relaxed);
        // The rest of the case may count on the work that was cancelled.
        catch(case);
    }
}

/// For k = 0, 1, 2, ... makes a future, polls it k times and drops it, until one finishes.
pub fn sweep<F: Future<Output: Debug>>(mut make: impl FnMut() -> F) {
    for k in 0..MAX_POLLS {
        println!("-- {k} polls");
        if poll_then_drop(make(), k) {
            return;
        }
    }
    panic!("never finished");
}

/// Runs `action` and prints the message of its panic, if any.
pub fn catch<T>(action: impl FnOnce() -> T) {
    if let Err(payload) = catch_unwind(AssertUnwindSafe(action)) {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref::<&str>().copied());
        println!("panicked: {}", message.unwrap_or("(no message)"));
    }
}

/// Whether `action` panics, for panics whose wording is not part of the contract.
pub fn panics<T>(action: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(action)).is_err()
}
