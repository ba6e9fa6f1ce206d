//! Which events a run gives, and in what order.

use std::future::{pending, poll_fn, ready};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;

use coro_core::{Scheduler, async_fn, await_task, inspect, spawn};
use serde_json::json;

use crate::support::*;

#[async_fn]
fn parent() {
    await_task!(spawn(count_to(1))).unwrap();
}

fn outline_of(body: impl FnOnce(&Scheduler)) -> Vec<String> {
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    body(&scheduler);
    drop(scheduler);
    outline(&events(recorder))
}

#[test]
fn events_come_in_the_order_in_which_they_happen() {
    assert_eq!(
        outline_of(|scheduler| scheduler.block_on(parent())),
        [
            "spawn 1 []",
            "resume 1 []",
            "spawn 2 [2] by 1",
            "suspend 1 [2]",
            "resume 2 []",
            "wake 2 [] by 2",
            "suspend 2 [2]",
            "resume 2 []",
            "wake 1 [1] by 2",
            "finish 2 [1] fulfilled",
            "resume 1 []",
            "finish 1 [] fulfilled",
        ]
    );
}

#[test]
fn events_name_functions_states_and_locals() {
    let recorder = inspect::record();
    coro_core::block_on(parent());
    let events = events(recorder);
    assert_eq!((&events[0]["name"], &events[2]["name"]), (&json!("parent"), &json!("count_to")));
    assert_eq!(events[1]["at"]["function"], "parent");
    assert_eq!(events[1]["at"]["state"], "Start");
    assert_eq!(events[3]["frames"][0]["awaits"], "JoinHandle<()>");
    let frame = &events[6]["frames"][0];
    let count = json!({"name": "count", "type": "u32", "value": "1"});
    assert!(frame["locals"].as_array().unwrap().contains(&count), "{frame}");
    let point = json!({
        "function": "count_to", "state": frame["state"], "file": frame["file"], "line": 14
    });
    assert_eq!(events[7]["at"], point);
}

#[test]
fn the_ready_list_foretells_each_resume() {
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    for rounds in 0..100 {
        scheduler.spawn(count_to(rounds % 4));
        scheduler.spawn(parent());
    }
    scheduler.run();
    let events = events(recorder);
    assert_eq!(events[199]["ready"], json!((1..=64).collect::<Vec<_>>()));
    assert_eq!(events[199]["ready_more"], 136);
    let length = |event: &serde_json::Value| {
        event["ready"].as_array().unwrap().len() as u64 + event["ready_more"].as_u64().unwrap_or(0)
    };
    let resumes = events.array_windows().filter(|[_, event]| event["event"] == "resume");
    let checked = resumes.inspect(|[before, resume]| {
        assert_eq!(before["ready"][0], resume["task"]);
        assert_eq!(length(before), length(resume) + 1);
    });
    assert_eq!(checked.count(), 250 + 400);
}

#[test]
fn an_aborted_task_finishes_without_a_resume() {
    let outline = outline_of(|scheduler| {
        scheduler.spawn(pending::<()>()).abort();
        scheduler.run();
    });
    assert_eq!(outline, ["spawn 1 [1]", "finish 1 [] cancelled"]);
}

#[test]
fn a_panic_is_a_finish() {
    let outline = outline_of(|scheduler| {
        scheduler.spawn(async { panic!("in a task") });
        scheduler.run();
        let block_on = || scheduler.block_on(async { panic!("in block_on") });
        assert!(catch_unwind(AssertUnwindSafe(block_on)).is_err());
    });
    assert_eq!(outline[2], "finish 1 [] panicked");
    assert_eq!(outline[3..], ["spawn 2 []", "resume 2 []", "finish 2 [] panicked"]);
}

#[test]
fn a_dropped_scheduler_cancels_its_tasks() {
    let outline = outline_of(|scheduler| {
        scheduler.spawn(pending::<()>());
        turn(scheduler);
        scheduler.spawn(pending::<()>());
    });
    assert_eq!(outline[outline.len() - 2..], ["finish 3 [] cancelled", "finish 1 [] cancelled"]);
}

#[test]
fn a_wake_from_another_thread_is_by_no_task_and_counts_once() {
    let mut polled = false;
    let woken_remotely = poll_fn(|cx| {
        if std::mem::replace(&mut polled, true) {
            return Poll::Ready(());
        }
        let waker = cx.waker().clone();
        std::thread::spawn(move || (0..3).for_each(|_| waker.wake_by_ref())).join().unwrap();
        Poll::Pending
    });
    let outline = outline_of(|scheduler| scheduler.block_on(woken_remotely));
    assert_eq!(
        outline[2..],
        ["suspend 1 []", "wake 1 [1]", "resume 1 []", "finish 1 [] fulfilled"]
    );
}

#[test]
fn a_task_that_wakes_itself_and_finishes_never_joins_the_ready_list() {
    let outline = outline_of(|scheduler| {
        scheduler.block_on(async {
            spawn(ready(()));
            own_waker().await.wake();
            spawn(ready(()));
        });
    });
    assert_eq!(
        outline[3..6],
        ["wake 1 [2] by 1", "spawn 3 [2,3] by 1", "finish 1 [2,3] fulfilled"]
    );
}

#[test]
fn a_late_recording_introduces_the_tasks_that_are_there() {
    let scheduler = Scheduler::new();
    scheduler.spawn(pending::<()>());
    let recorder = scheduler.block_on(async { inspect::record() });
    assert_eq!(
        outline(&events(recorder)),
        ["spawn 1 [1]", "spawn 2 [1]", "resume 2 [1]", "finish 2 [1] fulfilled"]
    );
}

#[test]
fn recorders_stop_one_by_one() {
    let scheduler = Scheduler::new();
    let (short, long) = (scheduler.record(), scheduler.record());
    scheduler.block_on(ready(()));
    assert_eq!(events(short).len(), 3);
    scheduler.block_on(ready(()));
    assert_eq!(events(long).len(), 6);
}

#[test]
fn the_trace_shows_places_and_locals() {
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    scheduler.block_on(parent());
    let trace = recorder.stop().to_string();
    for part in [
        "spawn   task 2 (count_to) by task 1; ready [2]\n",
        "resume  task 2 at count_to in Start, ",
        "suspend task 2; ready [2]\n        └─ count_to in ",
        " count = 1\n",
        "wake    task 1 by task 2; ready [1]\n",
    ] {
        assert!(trace.contains(part), "{part:?} is not in\n{trace}");
    }
}

#[test]
fn a_deep_await_tree_is_cut_off_so_that_the_line_can_be_read() {
    #[async_fn]
    fn descend(levels: u32) {
        match levels {
            0 => await_task!(count_to(1)),
            _ => await_task!(Box::pin(descend(levels - 1))),
        }
    }
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    scheduler.block_on(descend(100));
    let events = events(recorder);
    let suspend = events.iter().find(|event| event["event"] == "suspend").unwrap();
    let frames = std::iter::successors(suspend["frames"].get(0), |frame| frame["children"].get(0));
    assert_eq!(frames.count(), 60);
}
