//! What the ordinary loops work on. It is the same code for every contender.

use std::future::poll_fn;
use std::hint::black_box;
use std::io;
use std::task::{Context, Poll};

/// Gives one byte for each read, and is pending once before each read and each write.
pub struct Socket {
    unread: u64,
    is_ready: bool,
}

impl Socket {
    pub fn new(unread: u64) -> Self {
        Self { unread, is_ready: false }
    }

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.is_ready = !self.is_ready;
        if self.is_ready {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        Poll::Ready(black_box(Ok(())))
    }

    pub fn read(&mut self, buffer: &mut [u8]) -> impl Future<Output = io::Result<usize>> {
        poll_fn(move |cx| {
            self.poll_ready(cx).map_ok(|()| {
                let length = self.unread.min(1);
                self.unread -= length;
                buffer[0] = self.unread as u8;
                length as usize
            })
        })
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> impl Future<Output = io::Result<()>> {
        poll_fn(move |cx| self.poll_ready(cx).map_ok(|()| _ = black_box(bytes)))
    }
}

pub struct Ring {
    values: [u64; 512],
}

impl Ring {
    pub fn new() -> Self {
        Self { values: [0; 512] }
    }

    pub fn push(&mut self, value: u64) {
        self.values[value as usize % 512] += value;
    }

    pub fn sum(&self) -> u64 {
        self.values.iter().sum()
    }
}
