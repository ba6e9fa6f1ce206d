//! Generators, streams and `wait_until!` in a dump and a recording.

use std::pin::pin;

use coro_core::stream::StreamExt;
use coro_core::sync::Notify;
use coro_core::{Scheduler, async_fn, await_task, generator, wait_until, yield_now, yield_value};

use crate::support::*;

#[generator(yields = u32, debug)]
fn naturals() {
    let mut next = 0;
    loop {
        yield_value!(next);
        next += 1;
    }
}

#[async_fn(yields = u32)]
fn one_then_stuck(notify: Notify) {
    let mut sent = 0;
    yield_value!(1);
    sent += 1;
    wait_until!(sent > 1, notify);
}

#[test]
fn a_stream_is_a_child_of_its_reader() {
    #[async_fn]
    fn read() {
        let mut stream = pin!(one_then_stuck(Notify::new()));
        while await_task!(stream.next()).is_some() {}
    }

    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    scheduler.spawn(read());
    turn(&scheduler);
    let dump = scheduler.dump().to_string();
    assert!(
        dump.contains("one_then_stuck in AwaitingNotified") && dump.contains("sent = 1"),
        "{dump}"
    );
    let events = events(recorder);
    let suspend = events.iter().find(|event| event["event"] == "suspend" && event["task"] == 1);
    assert_eq!(suspend.unwrap()["frames"][0]["children"][0]["state"], "AwaitingNotified");
}

#[test]
fn a_generator_is_a_local_and_a_spin_is_a_state() {
    #[async_fn]
    fn hold() {
        let numbers = naturals();
        wait_until!(false);
        drop(numbers);
    }

    let scheduler = Scheduler::new();
    scheduler.spawn(hold());
    turn(&scheduler);
    let dump = scheduler.dump().to_string();
    assert!(dump.contains("hold in Spinning") && dump.contains("numbers = Start"), "{dump}");
}

#[test]
fn a_machine_that_may_move_shows_only_copies_of_its_locals() {
    #[async_fn(unpin)]
    fn moving(count: u32, name: String) -> (u32, String) {
        yield_now!();
        (count, name)
    }

    let scheduler = Scheduler::new();
    let dump = scheduler.block_on(async {
        let mut machine = Box::new(moving(7, "secret".into()));
        assert!(
            std::future::poll_fn(|cx| std::pin::Pin::new(&mut *machine)
                .poll(cx)
                .is_pending()
                .into())
            .await
        );
        let moved = *{ machine };
        let dump = coro_core::inspect::dump().to_string();
        drop(moved);
        dump
    });
    assert!(dump.contains("count = 7") && !dump.contains("secret"), "{dump}");
}
