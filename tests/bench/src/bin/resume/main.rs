//! One machine with no scheduler: the cost of a resume, and the size of the frame.

use std::pin::pin;

use coro_bench::harness::finish;
use coro_bench::{Sample, sum_below, support};

mod world;

mod coro {
    use crate::world::{Inbox, Message, Ring, Socket, fetch, pause, store};
    use coro_core::{async_fn, await_task, select, yield_now};
    use std::{cell::RefCell, io};
    include!("bodies.rs");
}

mod native {
    use crate::world::{Inbox, Message, Ring, Socket, fetch, pause, store};
    use coro_core::select;
    use coro_native::{async_fn, await_task, yield_now};
    use std::{cell::RefCell, io};
    include!("bodies.rs");
}

unsafe extern "C" {
    safe fn switch_count(limit: u64) -> u64;
    safe fn switch_large(limit: u64) -> u64;
    safe fn switch_nested(limit: u64) -> u64;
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
                $(("C", false) => ($in_c(limit), limit + 1),)?
                _ => sample.unknown(),
            }
        };
    }
    let ((result, resumes), expected) = match body {
        "count" => (run!(count, switch_count), sum),
        "large" => (run!(large, switch_large), sum + bytes_set(limit)),
        "nested" => (run!(nested, switch_nested), sum + 4),
        "copy" => (run!(copy), limit),
        "calls" => (run!(calls), sum),
        "holds" => (run!(holds), sum),
        "tries" => (run!(tries), sum),
        "owns" => (run!(owns), sum),
        "matches" => (run!(matches), sum),
        "selects" => (run!(selects), sum),
        "guards" => (run!(guards), sum),
        "session" => (run!(session), sum),
        _ => sample.unknown(),
    };
    assert_eq!(result, expected);
    println!("{resumes}");
}
