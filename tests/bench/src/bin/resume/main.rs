//! One machine with no scheduler: the cost of a resume, and the size of the frame.

use std::hint::black_box;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use coro_bench::{Clock, Sample, sum_below, support};

mod world;

mod coro {
    use crate::world::{Ring, Socket};
    use coro_core::{async_fn, await_task, yield_now};
    use std::io;
    include!("bodies.rs");
}

mod native {
    use crate::world::{Ring, Socket};
    use coro_native::{async_fn, await_task, yield_now};
    use std::io;
    include!("bodies.rs");
}

unsafe extern "C" {
    safe fn switch_count(limit: u64) -> u64;
    safe fn switch_large(limit: u64) -> u64;
    safe fn switch_nested(limit: u64) -> u64;
}

/// Every contender shares this loop, and the compiler sees neither the future nor the waker.
#[inline(never)]
fn finish(future: Pin<&mut dyn Future<Output = u64>>) -> u64 {
    let mut future = black_box(future);
    let mut cx = Context::from_waker(black_box(Waker::noop()));
    loop {
        if let Poll::Ready(sum) = future.as_mut().poll(&mut cx) {
            return sum;
        }
    }
}

/// How many of the bytes of `large` have been flipped an odd number of times.
fn bytes_set(limit: u64) -> u64 {
    let into_cycle = limit % (2 * 4096);
    into_cycle.min(2 * 4096 - into_cycle)
}

/// Runs a body once, for callgrind to count, and prints how many resumes that took.
fn run_once(sample: &Sample, body: &str) {
    let (limit, sum) = (sample.size, sum_below(sample.size));
    macro_rules! run {
        ($body:ident) => {
            match sample.contender.as_str() {
                "coro" => finish(pin!(coro::$body(limit))),
                "native" => finish(pin!(native::$body(limit))),
                _ => sample.unknown(),
            }
        };
    }
    let (result, expected) = match body {
        "count" => (run!(count), sum),
        "nested" => (run!(nested), sum + 4),
        "copy" => (run!(copy), limit),
        "calls" => (run!(calls), sum),
        "holds" => (run!(holds), sum),
        _ => sample.unknown(),
    };
    assert_eq!(result, expected);
    println!("{}", if body == "copy" { 2 * limit } else { limit });
}

fn main() {
    let sample = Sample::from_arguments();
    if let Some(body) = sample.work.strip_suffix("-once") {
        return run_once(&sample, body);
    }
    let sum = sum_below(sample.size);
    let time = |expected: u64, run: fn(u64) -> u64| {
        sample.time(Clock::Cpu, |limit| {
            assert_eq!(run(limit), expected);
            limit
        });
    };
    macro_rules! measure {
        ($body:ident, $in_c:ident, $expected:expr) => {
            match (sample.work.ends_with("-frame"), sample.contender.as_str()) {
                (false, "coro") => time($expected, |limit| finish(pin!(coro::$body(limit)))),
                (false, "native") => time($expected, |limit| finish(pin!(native::$body(limit)))),
                (false, "C") => time($expected, |limit| $in_c(limit)),
                (true, "coro") => println!("{}", size_of_val(&coro::$body(sample.size))),
                (true, "native") => println!("{}", size_of_val(&native::$body(sample.size))),
                _ => sample.unknown(),
            }
        };
    }
    match sample.work.trim_end_matches("-frame") {
        "count" => measure!(count, switch_count, sum),
        "large" => measure!(large, switch_large, sum + bytes_set(sample.size)),
        "nested" => measure!(nested, switch_nested, sum + 4),
        _ => sample.unknown(),
    }
}
