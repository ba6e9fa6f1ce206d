//! A keypad lock with timers, stepped from a bare loop, in the style of Adam Dunkels' protothreads.
//! This is a port of `code_lock.c`.

use std::cell::Cell;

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
    now: Cell<u32>,
    key: Cell<Option<char>>,
}

/// What must outlive a wait is a local, which the protothread keeps.
struct Lock<'a> {
    thread: UnpinProtothread<'a, 32>,
}

fn report(board: &Board, event: &str) {
    println!("{:2}: {event}", board.now.get());
}

#[async_fn(unpin)]
fn control(board: &Board) {
    loop {
        report(board, "locked");
        board.key.take();
        wait_until!(board.key.get().is_some());
        let mut typed = 0;
        let mut is_right = true;
        while typed < CODE.len() {
            let deadline = board.now.get() + KEY_TICKS;
            wait_until!(board.key.get().is_some() || board.now.get() >= deadline);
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
        let deadline = board.now.get() + if is_right { OPEN_TICKS } else { BLOCKED_TICKS };
        wait_until!(board.now.get() >= deadline);
    }
}

fn main() {
    let board = Board::default();
    let mut lock = Lock { thread: UnpinProtothread::new() };
    lock.thread.start(control(&board));
    for input in SCRIPT.chars() {
        if input == 'R' {
            report(&board, "reset");
            lock.thread.start(control(&board));
        } else if input != '.' {
            board.key.set(Some(input));
        }
        lock.thread.step();
        board.now.update(|now| now + 1);
    }
}
