//! What a recording says of an abort and of a panic.

use std::future::pending;
use std::panic::{AssertUnwindSafe, catch_unwind, panic_any, resume_unwind};

use coro_core::Scheduler;
use serde_json::{Value, json};

use crate::support::*;

/// The events of the first task.
fn record(body: impl FnOnce(&Scheduler)) -> Vec<Value> {
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    body(&scheduler);
    drop(scheduler);
    events(recorder).into_iter().filter(|event| event["task"] == 1).collect()
}

#[test]
fn an_abort_names_who_asked_for_it() {
    let events = record(|scheduler| {
        let waiting = scheduler.spawn(pending::<()>());
        scheduler.spawn(async move { waiting.abort() });
        scheduler.run();
    });
    let [.., wake, finish] = &events[..] else { panic!("{events:?}") };
    assert_eq!((&wake["abort"], &wake["by"]), (&json!(true), &json!(2)));
    assert_eq!(finish["aborted"], json!({"cause": "task", "by": 2}));

    let ready = record(|scheduler| scheduler.spawn(pending::<()>()).abort());
    assert_eq!(ready[1]["aborted"], json!({"cause": "outside"}));

    let dropped = record(|scheduler| drop(scheduler.spawn(pending::<()>())));
    assert_eq!((&dropped[1]["cause"], dropped[1].get("aborted")), (&json!("cancelled"), None));
}

#[test]
fn only_a_task_that_is_dropped_with_its_scheduler_says_shutdown() {
    let dropped = record(|scheduler| drop(scheduler.spawn(pending::<()>())));
    assert_eq!(dropped[1]["shutdown"], true);

    let aborted = record(|scheduler| scheduler.spawn(pending::<()>()).abort());
    assert_eq!(aborted[1].get("shutdown"), None);

    let unwound = record(|scheduler| {
        scheduler.on_task_end(|_| panic!("in the hook"));
        let root = async {
            scheduler.spawn(async {});
            pending::<()>().await
        };
        catch_unwind(AssertUnwindSafe(|| scheduler.block_on(root))).unwrap_err();
    });
    let finish = unwound.last().unwrap();
    assert_eq!((&finish["cause"], finish.get("shutdown")), (&json!("cancelled"), None));
}

fn panic_of(task: impl Future<Output = ()> + 'static) -> Value {
    let mut events = record(|scheduler| {
        scheduler.spawn(task);
        scheduler.run();
    });
    events.pop().unwrap()["panic"].take()
}

#[test]
fn a_panic_has_its_message_and_its_line() {
    let (panic, line) = (panic_of(async { panic!("no \"{}\"\n\u{1}", "disk") }), line!());
    assert_eq!(panic, json!({"message": "no \"disk\"\n\u{1}", "file": file!(), "line": line}));

    let (panic, line) = (panic_of(async { panic_any(7) }), line!());
    assert_eq!(panic, json!({"file": file!(), "line": line}));
}

#[test]
fn a_panic_that_was_caught_does_not_lend_its_line_to_another() {
    let panic = panic_of(async {
        _ = catch_unwind(|| panic!("caught"));
        resume_unwind(Box::new("passed on"))
    });
    assert_eq!(panic, json!({"message": "passed on"}));
}
