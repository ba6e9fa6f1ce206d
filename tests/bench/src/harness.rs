//! The loops that resume a machine. `callgrind.rs` leaves their instructions out, by this module's name.
//!
//! As in an executor, the compiler sees neither the machine nor the waker.

use std::hint::black_box;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use coro_core::stream::Stream;

/// Gives the future's output, and how many resumes that took.
#[inline(never)]
pub fn finish(future: Pin<&mut dyn Future<Output = u64>>) -> (u64, u64) {
    let (mut future, mut cx) = (black_box(future), Context::from_waker(black_box(Waker::noop())));
    let mut resumes = 0;
    loop {
        resumes += 1;
        if let Poll::Ready(output) = future.as_mut().poll(&mut cx) {
            return (output, resumes);
        }
    }
}

/// Gives the sum of the stream's items, and how many resumes that took.
#[inline(never)]
pub fn drain(stream: Pin<&mut dyn Stream<Item = u64>>) -> (u64, u64) {
    let (mut stream, mut cx) = (black_box(stream), Context::from_waker(black_box(Waker::noop())));
    let (mut sum, mut resumes) = (0, 0);
    loop {
        resumes += 1;
        match stream.as_mut().poll_next(&mut cx) {
            Poll::Ready(Some(item)) => sum += item,
            Poll::Ready(None) => return (sum, resumes),
            Poll::Pending => {}
        }
    }
}
