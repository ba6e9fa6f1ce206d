//! Ports of `contiki.c`.

use std::mem;

use coro_core::protothread::{Protothread, StepWith};
use coro_core::{Step, async_fn, await_task, wait_until, yield_now};

use crate::board::{Board, each_tick};

/// C's `ev`, with its `data`.
#[derive(Clone, Copy, PartialEq)]
enum Event {
    Init,
    Continue,
    Exit,
    Key(char),
    Timer,
}

struct Kernel<'a> {
    board: &'a mut Board,
    must_continue: &'a mut bool,
}

#[async_fn]
fn takes_events(#[context] kernel: &mut Kernel<'_>, #[context] event: Event) {
    if event == Event::Init {
        kernel.board.say("started");
    }
    yield_now!();
    kernel.board.say(if matches!(event, Event::Key(_)) { "key" } else { "timer" });
    loop {
        yield_now!();
        wait_until!(matches!(event, Event::Key(_)));
        wait_until!(matches!(event, Event::Key(_)));
        if event == Event::Key('c') {
            return;
        }
        kernel.board.say("pausing");
        *kernel.must_continue = true;
        yield_now!();
        wait_until!(event == Event::Continue);
        kernel.board.say("continued");
    }
}

#[async_fn]
fn double_press(#[context] kernel: &mut Kernel<'_>, #[context] event: Event) {
    yield_now!();
    wait_until!(matches!(event, Event::Key(_)));
    let first = event;
    yield_now!();
    wait_until!(matches!(event, Event::Key(_)));
    kernel.board.say(if event == first { "same" } else { "different" });
}

#[async_fn]
fn pairs(#[context] kernel: &mut Kernel<'_>, #[context] _: Event) {
    loop {
        await_task!(double_press());
        kernel.board.say("pair");
    }
}

/// What C has before `PROCESS_BEGIN` runs at every call, so it stands beside the step of the rest.
#[async_fn]
fn spawns(#[context] kernel: &mut Kernel<'_>, #[context] event: Event) {
    let mut rest = std::pin::pin!(pairs());
    loop {
        if event == Event::Exit {
            kernel.board.say("told to exit");
            return;
        }
        if coro_core::step_with(rest.as_mut(), (&mut *kernel, event)) != Step::Waiting {
            return;
        }
        yield_now!();
    }
}

type Lent = fn((&mut Kernel<'_>, Event));

/// Delivers the events of each tick: a timer in every third, a key, and an exit in the last.
fn run_process(process: impl StepWith<Lent, Output = ()>) -> String {
    let mut thread = std::pin::pin!(Protothread::<96, (), Lent>::new());
    thread.as_mut().start(process);
    let mut must_continue = false;
    each_tick(|board| {
        let events = [
            (board.now == 0).then_some(Event::Init),
            (board.now % 3 == 1).then_some(Event::Timer),
            (board.key != '.').then_some(Event::Key(board.key)),
            mem::take(&mut must_continue).then_some(Event::Continue),
            (board.now == 15).then_some(Event::Exit),
        ];
        let mut kernel = Kernel { board, must_continue: &mut must_continue };
        for event in events.into_iter().flatten() {
            if thread.as_mut().step_with((&mut kernel, event)) == Step::Finished(()) {
                kernel.board.say("over");
            }
        }
    })
}

rows! {
    "contiki.c":
    events => run_process(takes_events()),
    spawn_and_exit_handler => run_process(spawns()),
}
