//! Counts primes on one worker and then on two, and prints the speed-up.
//!
//! `cargo run --release --features threads --example parallel [LIMIT]`

use std::ops::Range;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use coro_core::threads::{self, Pool};
use coro_core::{async_fn, await_task};

const DEFAULT_LIMIT: u32 = 10_000_000;
/// Small enough to share out evenly, and large enough to be worth a task.
const PIECE: usize = 10_000;

fn is_prime(number: u32) -> bool {
    number >= 2 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

#[async_fn]
fn count_piece(numbers: Range<u32>) -> usize {
    numbers.filter(|&number| is_prime(number)).count()
}

/// Every piece starts in this worker's queue. Any other worker has to steal its share.
#[async_fn]
fn count_primes(limit: u32) -> usize {
    let mut pieces = Vec::new();
    for start in (0..limit).step_by(PIECE) {
        let end = limit.min(start.saturating_add(PIECE as u32));
        pieces.push(threads::spawn(count_piece(start..end)));
    }
    let mut primes = 0;
    for piece in pieces {
        primes += await_task!(piece).expect("counting does not panic");
    }
    primes
}

fn time_on(workers: usize, limit: u32) -> Duration {
    let pool = Pool::new(workers);
    let start = Instant::now();
    let primes = pool.block_on(pool.spawn(count_primes(limit))).expect("counting does not panic");
    let time = start.elapsed();
    println!("workers: {workers}, primes below {limit}: {primes}, time: {time:.2?}");
    time
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let limit = match arguments.as_slice() {
        [] => Some(DEFAULT_LIMIT),
        [limit] => limit.to_str().and_then(|limit| limit.parse().ok()),
        _ => None,
    };
    let Some(limit) = limit else {
        eprintln!("usage: parallel [LIMIT], where LIMIT is a whole number up to {}", u32::MAX);
        return ExitCode::FAILURE;
    };
    let (alone, together) = (time_on(1, limit), time_on(2, limit));
    println!("speed-up: {:.2}", alone.div_duration_f64(together));
    ExitCode::SUCCESS
}
