//! The cost of a step with a context, beside the same protothread in C.

use std::hint::black_box;
use std::pin::pin;

use coro_bench::Sample;
use coro_core::protothread::Protothread;
use coro_core::{async_fn, await_task, step_with, wait_until, yield_now};

/// As in `protothreads.c`.
#[repr(C)]
#[derive(Default)]
struct Board {
    now: u32,
    key: u8,
    result: u64,
}

const CODE: [u8; 4] = *b"2718";

/// The loop of `examples/code_lock.rs`. Each row has a copy, since a program steps a machine from one place.
#[async_fn]
fn lock<const COPY: u8>(#[context] board: &mut Board) {
    loop {
        wait_until!(board.key != 0);
        let mut typed = 0;
        let mut is_right = true;
        while typed < CODE.len() {
            let deadline = board.now + 5;
            wait_until!(board.key != 0 || board.now >= deadline);
            if board.key == 0 {
                break;
            }
            is_right &= board.key == CODE[typed];
            board.key = 0;
            typed += 1;
        }
        if typed < CODE.len() {
            continue;
        }
        board.result += u64::from(is_right);
        let deadline = board.now + 3;
        wait_until!(board.now >= deadline);
    }
}

#[async_fn]
fn count(#[context] board: &mut Board) {
    loop {
        board.result += u64::from(board.key);
        yield_now!();
    }
}

/// A length, and that many bytes.
#[async_fn]
fn read_packet(#[context] _: &mut Board, #[context] input: &mut &[u8]) -> u64 {
    wait_until!(!input.is_empty());
    let mut left = input[0];
    *input = &input[1..];
    let mut sum = 0;
    while left > 0 {
        wait_until!(!input.is_empty());
        sum += u64::from(input[0]);
        *input = &input[1..];
        left -= 1;
    }
    sum
}

#[async_fn]
fn read_packets(#[context] board: &mut Board, #[context] _: &mut &[u8]) {
    loop {
        let sum = await_task!(read_packet());
        board.result += sum;
    }
}

/// Room for any protothread of `protothreads.c`. Zeroes start it.
type Frame = [u64; 8];

#[repr(C)]
struct Input {
    next: *const u8,
    left: usize,
}

unsafe extern "C" {
    safe fn c_lock(frame: &mut Frame, board: &mut Board) -> bool;
    safe fn c_count(frame: &mut Frame, board: &mut Board) -> bool;
    fn c_read_packets(frame: &mut Frame, board: &mut Board, input: &mut Input) -> bool;
}

/// One for each step: the right code, a wrong one, and one that is left unfinished.
const KEYS: &[u8] = b"..2.7.1.8......2818.....27.........";
const PACKETS: &[u8] = b"\x05hello\x02ok\x0ca longer one\x01!";
const BYTES_A_STEP: usize = 4;

/// `callgrind.rs` leaves this loop out, by its name. The compiler does not see what it steps.
#[inline(never)]
fn harness(steps: u64, step: &mut dyn FnMut(&mut Board, &mut &[u8])) -> u64 {
    let (step, mut board) = (black_box(step), Board::default());
    for now in 0..steps as usize {
        let key = KEYS[now % KEYS.len()];
        (board.now, board.key) = (now as u32, if key == b'.' { 0 } else { key });
        step(&mut board, &mut &PACKETS[now * BYTES_A_STEP % PACKETS.len()..][..BYTES_A_STEP]);
    }
    board.result
}

fn ours(sample: &Sample, steps: u64) -> u64 {
    match &*sample.work {
        "lock" => {
            let mut machine = pin!(lock::<0>());
            harness(steps, &mut |board, _| _ = step_with(machine.as_mut(), board))
        }
        "holder" => {
            let mut thread = pin!(Protothread::<32, (), fn(&mut Board)>::new());
            thread.as_mut().start(lock::<1>());
            harness(steps, &mut |board, _| _ = thread.as_mut().step_with(board))
        }
        "count" => {
            let mut machine = pin!(count());
            harness(steps, &mut |board, _| _ = step_with(machine.as_mut(), board))
        }
        "packets" => {
            let mut machine = pin!(read_packets());
            harness(steps, &mut |board, input| _ = step_with(machine.as_mut(), (board, input)))
        }
        _ => sample.unknown(),
    }
}

fn in_c(sample: &Sample, steps: u64) -> u64 {
    let frame = &mut Frame::default();
    match &*sample.work {
        "lock" | "holder" => harness(steps, &mut |board, _| _ = c_lock(frame, board)),
        "count" => harness(steps, &mut |board, _| _ = c_count(frame, board)),
        "packets" => harness(steps, &mut |board, input| {
            let mut input = Input { next: input.as_ptr(), left: input.len() };
            // SAFETY: `left` bytes start at `next`.
            unsafe { c_read_packets(frame, board, &mut input) };
        }),
        _ => sample.unknown(),
    }
}

/// Steps one contender for callgrind to count, and prints how often.
fn main() {
    let sample = Sample::from_arguments();
    let result = ours(&sample, 1000);
    assert!(result > 0 && result == in_c(&sample, 1000));
    match &*sample.contender {
        "coro" => ours(&sample, sample.size),
        "C" => in_c(&sample, sample.size),
        _ => sample.unknown(),
    };
    println!("{}", sample.size);
}
