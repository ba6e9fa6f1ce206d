//! Ports of `control_flow.c`.

use coro_core::{async_fn, await_task, wait_until, yield_now};

use crate::board::{Board, run};

#[async_fn]
fn next_key(#[context] board: &mut Board) {
    yield_now!();
    wait_until!(board.key != '.');
}

#[async_fn]
fn jumps_forward(#[context] board: &mut Board) {
    'close: {
        await_task!(next_key());
        if board.key != 'a' {
            break 'close;
        }
        board.say("first");
        await_task!(next_key());
        if board.key != 'a' {
            break 'close;
        }
        board.say("second");
    }
    yield_now!();
    board.say("closed");
}

#[async_fn]
fn jumps_back(#[context] board: &mut Board) {
    'again: loop {
        await_task!(next_key());
        board.say("key");
        if board.key != 'c' {
            continue 'again;
        }
        break;
    }
    board.say("done");
}

#[async_fn]
fn jumps_about(#[context] board: &mut Board) {
    enum Label {
        Idle,
        Talking,
        Ringing,
    }
    let mut label = Label::Idle;
    loop {
        label = match label {
            Label::Idle => {
                await_task!(next_key());
                if board.key == 'b' {
                    label = Label::Ringing;
                    continue;
                }
                board.say("dial");
                Label::Talking
            }
            Label::Talking => {
                await_task!(next_key());
                board.say("hang up");
                Label::Idle
            }
            Label::Ringing => {
                board.say("answer");
                Label::Talking
            }
        };
    }
}

#[async_fn]
fn tests_last(#[context] board: &mut Board) {
    loop {
        'body: {
            yield_now!();
            if board.key == '.' {
                break 'body;
            }
            board.say("key");
        }
        if board.now >= 6 {
            break;
        }
    }
}

#[async_fn]
fn falls_through(#[context] board: &mut Board) {
    loop {
        await_task!(next_key());
        match board.key {
            key @ ('a' | 'b') => {
                if key == 'a' {
                    board.say("erase");
                }
                board.say("write");
            }
            _ => board.say("unknown"),
        }
    }
}

#[async_fn]
fn expect(wanted: char, #[context] board: &mut Board) -> Option<()> {
    await_task!(next_key());
    (board.key == wanted).then_some(())
}

#[async_fn]
fn wraps_a_wait(#[context] board: &mut Board) -> Option<()> {
    await_task!(expect('a'))?;
    board.say("one");
    await_task!(expect('b'))?;
    board.say("two");
    await_task!(expect('c'))?;
    board.say("three");
    Some(())
}

rows! {
    "control_flow.c":
    goto_forward => run(jumps_forward()),
    goto_back => run(jumps_back()),
    goto_anywhere => run(jumps_about()),
    do_while => run(tests_last()),
    fallthrough => run(falls_through()),
    macro_that_waits => run(wraps_a_wait()),
}
