//! What the ordinary loops work on. It is the same code for every contender.

use std::future::poll_fn;
use std::hint::black_box;
use std::ops::Range;
use std::task::{Context, Poll};
use std::{io, mem};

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

    pub fn closed(&mut self) -> impl Future<Output = ()> {
        poll_fn(|_| if black_box(self.unread) == 1 { Poll::Ready(()) } else { Poll::Pending })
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

/// Is pending once. Like a socket that is not ready, it leaves the wake to someone else.
pub fn pause() -> impl Future<Output = ()> {
    let mut has_paused = false;
    poll_fn(
        move |_| if mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending },
    )
}

pub async fn fetch(key: u64) -> io::Result<u64> {
    pause().await;
    if black_box(false) { Err(io::ErrorKind::NotFound.into()) } else { Ok(key) }
}

pub async fn store(bytes: Vec<u8>) -> u64 {
    pause().await;
    bytes.len() as u64
}

/// The payloads are empty, so that the allocator's work does not hide the machine's.
pub enum Message {
    Text(String, u64),
    Bytes { bytes: Vec<u8>, number: u64 },
    Ping(u64),
    Close,
}

pub struct Inbox {
    numbers: Range<u64>,
}

impl Inbox {
    pub fn new(limit: u64) -> Self {
        Self { numbers: 0..limit }
    }

    pub async fn receive(&mut self) -> Message {
        pause().await;
        black_box(match self.numbers.next() {
            Some(number) if number % 4 == 0 => Message::Text(String::new(), number),
            Some(number) if number % 4 == 1 => Message::Bytes { bytes: Vec::new(), number },
            Some(number) => Message::Ping(number),
            None => Message::Close,
        })
    }
}
