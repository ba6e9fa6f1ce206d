//! A timeout built from `pin!` and `poll_fn` cancels the losing download.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

#[derive(Debug)]
struct Elapsed;

#[async_fn]
fn sleep(ticks: u32) {
    let _timer = Loud("timer");
    for _ in 0..ticks {
        yield_now!();
    }
}

#[async_fn]
fn timeout<F: Future>(ticks: u32, work: F) -> Result<F::Output, Elapsed> {
    let mut work = pin!(work);
    let mut timer = pin!(sleep(ticks));
    let race = poll_fn(|cx| match work.as_mut().poll(cx) {
        Poll::Ready(value) => Poll::Ready(Ok(value)),
        Poll::Pending => timer.as_mut().poll(cx).map(|()| Err(Elapsed)),
    });
    await_task!(race)
}

#[async_fn]
fn download(mirror: &'static str, blocks: u8, into: &mut Vec<u8>) -> &'static str {
    let _socket = Loud(mirror);
    for block in into.len() as u8..blocks {
        into.push(await_task!(later(block)));
    }
    mirror
}

#[async_fn]
fn fetch(blocks: u8) -> Option<(&'static str, Vec<u8>)> {
    let mut data = Vec::new();
    for mirror in ["primary", "backup"] {
        match await_task!(timeout(2, download(mirror, blocks, &mut data))) {
            Ok(winner) => return Some((winner, data)),
            Err(Elapsed) => println!("{mirror} timed out with {} blocks", data.len()),
        }
    }
    None
}

pub fn main() {
    run(fetch(1));
    run(fetch(3));
    run(fetch(9));
}
