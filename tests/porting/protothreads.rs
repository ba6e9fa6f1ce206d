//! Ports of `protothreads.c`.

use std::pin::pin;

use coro_core::protothread::UnpinProtothread;
use coro_core::{Step, async_fn, await_task, step_with, wait_until, yield_now};

use crate::board::{Board, each_tick, run};

type Thread<T = ()> = UnpinProtothread<'static, 16, T, fn(&mut Board)>;

#[async_fn(unpin)]
fn waits(#[context] board: &mut Board) {
    wait_until!(board.key == 'b');
    board.say("down");
    wait_until!(board.key == 'b');
    board.say("still down");
    wait_until!(board.key != 'b');
    board.say("up");
}

#[async_fn]
fn yields(#[context] board: &mut Board) {
    yield_now!();
    board.say("yielded");
    yield_now!();
    wait_until!(board.key == '.');
    board.say("none");
    yield_now!();
    wait_until!(board.key == '.');
    board.say("none again");
}

#[async_fn]
fn restarts(#[context] board: &mut Board) {
    'restart: loop {
        board.say("try");
        if board.key != 'b' {
            yield_now!();
            continue 'restart;
        }
        board.say("found");
        return;
    }
}

#[async_fn]
fn spawns(#[context] board: &mut Board) {
    await_task!(waits());
    board.say("between");
    await_task!(waits());
}

/// The child is begun here, left for a while, and then waited for.
#[async_fn]
fn waits_for_thread(#[context] board: &mut Board) {
    let mut child = pin!(waits());
    wait_until!(step_with(child.as_mut(), &mut *board) != Step::Waiting || board.now == 4);
    board.say("left");
    wait_until!(board.key == 'c');
    wait_until!(step_with(child.as_mut(), &mut *board) != Step::Waiting);
}

struct Exited;

#[async_fn(unpin)]
fn accepts(#[context] board: &mut Board) -> Result<(), Exited> {
    wait_until!(board.key != '.');
    if board.key != 'a' {
        return Err(Exited);
    }
    yield_now!();
    Ok(())
}

fn tell_exited_from_ended() -> String {
    let mut thread = Thread::new();
    each_tick(|board| {
        if !thread.is_running() {
            thread.start(accepts());
        }
        match thread.step_with(&mut *board) {
            Step::Finished(Err(Exited)) => board.say("exited"),
            Step::Finished(Ok(())) => board.say("ended"),
            Step::Waiting | Step::Ended => {}
        }
    })
}

fn init_while_waiting() -> String {
    let mut thread = Thread::new();
    thread.start(waits());
    each_tick(|board| {
        if board.now == 5 {
            thread.start(waits());
        }
        thread.step_with(board);
    })
}

struct Queue {
    room: u32,
    items: u32,
}

#[async_fn]
fn produce(#[context] board: &mut Board, #[context] queue: &mut Queue) {
    loop {
        wait_until!(queue.room > 0);
        queue.room -= 1;
        board.say("put");
        queue.items += 1;
    }
}

#[async_fn]
fn consume(#[context] board: &mut Board, #[context] queue: &mut Queue) {
    loop {
        yield_now!();
        wait_until!(board.key != '.');
        wait_until!(queue.items > 0);
        queue.items -= 1;
        board.say("take");
        queue.room += 1;
    }
}

fn share_semaphores() -> String {
    let (mut producer, mut consumer) = (pin!(produce()), pin!(consume()));
    let mut queue = Queue { room: 2, items: 0 };
    each_tick(|board| {
        step_with(producer.as_mut(), (&mut *board, &mut queue));
        step_with(consumer.as_mut(), (&mut *board, &mut queue));
    })
}

rows! {
    "protothreads.c":
    wait_until_and_while => run(waits()),
    yield_and_yield_until => run(yields()),
    restart => run(restarts()),
    spawn => run(spawns()),
    wait_thread => run(waits_for_thread()),
    exited_and_ended => tell_exited_from_ended(),
    init => init_while_waiting(),
    semaphores => share_semaphores(),
}
