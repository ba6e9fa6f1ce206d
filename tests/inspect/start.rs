//! Whether a task's own future is a machine, as its `spawn` says.

use std::future::pending;

use coro_core::{Scheduler, async_fn, await_task};
use serde_json::Value;

use crate::support::*;

fn spawn_event(future: impl Future<Output: 'static> + 'static) -> Value {
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    scheduler.spawn(future).abort();
    scheduler.run();
    events(recorder).remove(0)
}

#[async_fn]
fn borrows() {
    let text = String::new();
    let borrowed = &text;
    await_task!(async { borrowed.len() });
}

#[test]
fn a_machine_that_is_never_polled_has_its_start() {
    let from_another_thread = std::thread::spawn(|| count_to(1)).join().unwrap();
    for (event, function) in
        [(spawn_event(from_another_thread), "count_to"), (spawn_event(borrows()), "borrows")]
    {
        assert_eq!(event["start"]["function"], function);
        assert_eq!(event["start"]["state"], "Start");
        assert_eq!(event.get("native"), None);
    }
}

#[test]
fn a_future_around_a_machine_is_native() {
    let twice = async {
        count_to(1).await;
        count_to(1).await;
    };
    for event in [spawn_event(twice), spawn_event(Box::pin(count_to(1)))] {
        assert_eq!((event.get("start"), &event["native"]), (None, &true.into()));
    }
}

#[test]
fn a_late_recording_says_what_each_task_was_doing() {
    let scheduler = Scheduler::new();
    scheduler.spawn(pending::<()>());
    scheduler.spawn(count_to(9));
    turn(&scheduler);
    scheduler.spawn(count_to(9));
    let events = events(scheduler.record());
    let doing = Vec::from_iter(events.iter().map(|event| &event["existing"]));
    assert_eq!(doing, ["waiting", "ready", "not started"]);
    assert_eq!(events[1]["frames"][0]["function"], "count_to");
}
