//! A keypad lock with timers, stepped from a bare loop, in the style of Adam Dunkels' protothreads.
//! This is a port of `code_lock.c`.

use coro_core::protothread::UnpinProtothread;
use coro_core::{async_fn, wait_until};

const CODE: [char; 4] = ['2', '7', '1', '8'];
const KEY_TICKS: u32 = 5;
const OPEN_TICKS: u32 = 8;
const BLOCKED_TICKS: u32 = 6;

/// One character for each tick: a key, a dot for none, or R for the reset button.
const SCRIPT: &str = "..2.7.1.8..........27......2818.27....27R2718.........";

#[derive(Default)]
struct Board {
    now: u32,
    key: Option<char>,
}

/// What must outlive a wait is a local, which the protothread keeps.
struct Lock {
    thread: UnpinProtothread<'static, 32, (), fn(&mut Board)>,
}

fn report(board: &Board, event: &str) {
    println!("{:2}: {event}", board.now);
}

#[async_fn(unpin)]
fn control(#[context] board: &mut Board) {
    loop {
        report(board, "locked");
        board.key.take();
        wait_until!(board.key.is_some());
        let mut typed = 0;
        let mut is_right = true;
        while typed < CODE.len() {
            let deadline = board.now + KEY_TICKS;
            wait_until!(board.key.is_some() || board.now >= deadline);
            let Some(key) = board.key.take() else { break };
            report(board, "beep");
            is_right &= key == CODE[typed];
            typed += 1;
        }
        if typed < CODE.len() {
            report(board, "too slow");
            continue;
        }
        report(board, if is_right { "open" } else { "wrong code" });
        let deadline = board.now + if is_right { OPEN_TICKS } else { BLOCKED_TICKS };
        wait_until!(board.now >= deadline);
    }
}

fn main() {
    let mut board = Board::default();
    let mut lock = Lock { thread: UnpinProtothread::new() };
    lock.thread.start(control());
    for input in SCRIPT.chars() {
        if input == 'R' {
            report(&board, "reset");
            lock.thread.start(control());
        } else if input != '.' {
            board.key = Some(input);
        }
        lock.thread.step_with(&mut board);
        board.now += 1;
    }
}
