//! A port of `putty.c`.

use coro_core::protothread::UnpinProtothread;
use coro_core::{Step, async_fn, wait_until, yield_now};

use crate::board::{Board, each_tick};

#[async_fn(unpin)]
fn reads(#[context] board: &mut Board) -> i32 {
    wait_until!(board.key != '.');
    board.say("header");
    wait_until!(board.key != '.');
    if board.key == 'c' {
        return -1;
    }
    yield_now!();
    wait_until!(board.key != '.');
    board.say("body");
    yield_now!();
    1
}

fn read_all() -> String {
    let mut thread = UnpinProtothread::<8, i32, fn(&mut Board)>::new();
    each_tick(|board| {
        if !thread.is_running() {
            thread.start(reads());
        }
        if let Step::Finished(result) = thread.step_with(&mut *board) {
            board.say(if result < 0 { "stopped" } else { "finished" });
        }
    })
}

rows! {
    "putty.c":
    waits_and_stop => read_all(),
}
