//! Names and priorities, as dumps and recordings show them.

use std::future::pending;

use coro_core::Scheduler;
use coro_core::task::{Builder, Priority};

use crate::support::*;

#[test]
fn a_given_name_is_shown_and_stays_on_its_line() {
    let scheduler = Scheduler::new();
    let (trace, json) = (scheduler.record(), scheduler.record());
    Builder::new().name("a::b\n\"c\"").spawn_on(pending::<()>(), &scheduler);
    assert_eq!(scheduler.dump().tasks[0].name, "a::b\n\"c\"");
    assert_eq!(scheduler.dump().to_string(), "task 1 (a::b\\n\"c\"): not started\n");
    assert_eq!(trace.stop().to_string(), "spawn   task 1 (a::b\\n\"c\") from outside; ready [1]\n");
    assert_eq!(events(json)[0]["name"], "a::b\n\"c\"");
    assert_eq!(events(scheduler.record())[0]["name"], "a::b\n\"c\"");
}

#[test]
fn the_ready_list_is_the_order_in_which_the_tasks_then_run() {
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    for priority in [Priority::Low, Priority::Normal, Priority::High].repeat(30) {
        Builder::new().priority(priority).spawn_on(async {}, &scheduler);
    }
    assert_eq!(scheduler.dump().tasks.len(), 90);
    scheduler.run();

    let events = events(recorder);
    let resumes = events.iter().filter(|event| event["event"] == "resume");
    let ran: Vec<_> = resumes.map(|event| event["task"].clone()).collect();
    assert_eq!(ran[..2], [3, 6]);
    assert_eq!(events[89]["ready"].as_array().unwrap()[..], ran[..64]);
    assert_eq!(events[89]["ready_more"], 26);
}
