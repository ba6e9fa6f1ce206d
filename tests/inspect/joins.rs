//! Which task an awaited `JoinHandle` is.

use std::future::pending;
use std::time::Duration;

use coro_core::future::join_all;
use coro_core::time::timeout;
use coro_core::{JoinHandle, Scheduler, async_fn, await_task, spawn};
use serde_json::json;

use crate::support::*;

#[async_fn]
fn join(handle: JoinHandle<()>) {
    _ = await_task!(handle);
}

fn last_line(scheduler: &Scheduler, index: usize) -> String {
    turn(scheduler);
    scheduler.dump().tasks[index].to_string().lines().last().unwrap().trim().to_owned()
}

#[test]
fn a_machine_and_a_native_future_both_name_the_task() {
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    let endless = scheduler.spawn(pending());
    assert_eq!(format!("{endless:?}"), "JoinHandle { task: 1, status: Pending }");
    let machine = scheduler.spawn(join(endless));
    scheduler.spawn(async { machine.await.unwrap() });
    assert_eq!(last_line(&scheduler, 1), "└─ JoinHandle<()> for task 1");
    assert_eq!(last_line(&scheduler, 2), "└─ JoinHandle for task 2");

    let events = events(recorder);
    let suspend = |task| events.iter().find(|it| it["event"] == "suspend" && it["task"] == task);
    assert_eq!(suspend(2).unwrap()["frames"][0]["joins"], json!({"tasks": [1], "more": 0}));
    assert_eq!(suspend(3).unwrap()["joins"], json!({"tasks": [2], "more": 0}));
}

#[test]
fn a_handle_that_was_given_up_is_not_named() {
    #[async_fn]
    fn give_up() {
        coro_core::time::pause();
        let mut handle = spawn(pending::<()>());
        _ = await_task!(timeout(Duration::from_secs(1), &mut handle));
        await_task!(pending::<()>());
    }
    let scheduler = Scheduler::new();
    scheduler.spawn(give_up());
    assert!(last_line(&scheduler, 0).ends_with(" for task 3"));
    scheduler.block_on(async { coro_core::time::sleep(Duration::from_secs(2)).await });
    assert_eq!(last_line(&scheduler, 0), "└─ Pending<()>");
}

#[test]
fn many_handles_are_counted_and_each_leaves_when_it_is_ready() {
    let scheduler = Scheduler::new();
    let handles = Vec::from_iter((0..100).map(|_| scheduler.spawn(pending::<()>())));
    let brief = scheduler.spawn(count_to(1));
    scheduler.spawn(join_all(handles.into_iter().chain([brief])));
    for (index, more) in [(101, 37), (100, 36)] {
        turn(&scheduler);
        let text = scheduler.dump().tasks[index].to_string();
        assert!(text.contains(&format!("task 63, task 64 and {more} more\n")), "{text}");
        turn(&scheduler);
    }
}

#[test]
fn another_schedulers_task_is_not_named() {
    let (ours, theirs) = (Scheduler::new(), Scheduler::new());
    ours.spawn(join(theirs.spawn(pending())));
    assert_eq!(last_line(&ours, 0), "└─ JoinHandle<()>");
}
