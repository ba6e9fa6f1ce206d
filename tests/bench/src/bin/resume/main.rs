//! One machine with no scheduler: the cost of a resume, and the size of the frame.

use std::hint::black_box;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use coro_bench::{Sample, sum_below, support};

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

/// Runs a body once, for callgrind to count, and prints how many resumes that took. Or prints the
/// size of its frame.
fn main() {
    let sample = Sample::from_arguments();
    let (limit, sum) = (sample.size, sum_below(sample.size));
    let (body, is_frame) = match sample.work.strip_suffix("-frame") {
        Some(body) => (body, true),
        None => (&*sample.work, false),
    };
    macro_rules! run {
        ($body:ident $(, $in_c:ident)?) => {
            match (&*sample.contender, is_frame) {
                ("coro", true) => return println!("{}", size_of_val(&coro::$body(limit))),
                ("native", true) => return println!("{}", size_of_val(&native::$body(limit))),
                ("coro", false) => finish(pin!(coro::$body(limit))),
                ("native", false) => finish(pin!(native::$body(limit))),
                $(("C", false) => $in_c(limit),)?
                _ => sample.unknown(),
            }
        };
    }
    let (result, expected) = match body {
        "count" => (run!(count, switch_count), sum),
        "large" => (run!(large, switch_large), sum + bytes_set(limit)),
        "nested" => (run!(nested, switch_nested), sum + 4),
        "copy" => (run!(copy), limit),
        "calls" => (run!(calls), sum),
        "holds" => (run!(holds), sum),
        _ => sample.unknown(),
    };
    assert_eq!(result, expected);
    println!("{}", if body == "copy" { 2 * limit } else { limit });
}
