//! The branches of `select!` and its kin: their names, and which one a wake was for.

use std::future::pending;

use coro_core::future::{join_all, race};
use coro_core::sync::oneshot;
use coro_core::time::{self, Duration, sleep, timeout};
use coro_core::{Scheduler, async_fn, await_task, select, spawn};
use serde_json::{Value, json};

use crate::support::*;

const SECOND: Duration = Duration::from_secs(1);

#[async_fn]
fn nap(length: Duration) {
    await_task!(sleep(length));
}

/// The first task's tree, without the places of its frames.
fn tree(future: impl Future<Output: 'static> + 'static) -> String {
    let scheduler = Scheduler::new();
    scheduler.spawn(future);
    turn(&scheduler);
    let text = scheduler.dump().tasks[0].to_string();
    text.lines().skip(1).flat_map(|line| [line.split(", tests").next().unwrap(), "\n"]).collect()
}

#[test]
fn a_macro_names_each_branch_as_it_is_written() {
    #[async_fn]
    fn choose() {
        select! {
            () = sleep(9 * SECOND) => {}
            () = nap(8 * SECOND) => {}
            () = pending(), if false => {}
            _ = spawn(pending::<()>()) => {}
        }
    }
    assert_eq!(tree(choose()), include_str!("branches.out"));
}

#[test]
fn a_function_has_the_text_of_its_arguments_if_a_machine_awaits_the_call() {
    #[async_fn]
    fn direct() {
        _ = await_task!(timeout(9 * SECOND, race(pending(), join_all([pending::<()>()]))));
    }
    let expected = "\
└─ direct in AwaitingTimeout
   └─ timeout
      ├─ 9 * SECOND: Sleep
      └─ race(pending(), join_all([pending::<()>()]))
         ├─ pending(): Pending<Vec<()>>
         └─ join_all([pending::<()>()])
            └─ item 0 of [pending::<()>()]: Pending<()>
";
    assert_eq!(tree(direct()), expected);

    #[async_fn]
    fn wrapped() {
        let race = |limit, future| timeout(limit, future);
        _ = await_task!(race(SECOND, pending::<()>()));
    }
    assert!(tree(wrapped()).ends_with("└─ timeout\n      ├─ Sleep\n      └─ Pending<()>\n"));
}

#[test]
fn a_branch_leaves_when_it_finishes_and_many_are_counted() {
    let text = tree(join_all((0..100).map(|number| async move {
        if number % 10 != 0 {
            pending::<()>().await;
        }
    })));
    assert!(text.starts_with("└─ join_all\n   ├─ item 1: "), "{text}");
    assert!(!text.contains("item 10:") && text.ends_with("└─ 26 more branches\n"), "{text}");
}

fn record(future: impl Future) -> Vec<Value> {
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    scheduler.block_on(future);
    events(recorder)
}

fn first<'a>(events: &'a [Value], kind: &str) -> &'a Value {
    events.iter().find(|event| event["event"] == kind).unwrap()
}

#[test]
fn a_wake_names_the_one_of_two_timers_that_fired() {
    #[async_fn]
    fn two_timers() {
        time::pause();
        select! {
            () = sleep(2 * SECOND) => {}
            () = nap(SECOND) => {}
        }
    }
    let events = record(two_timers());
    let (frame, wake) = (&first(&events, "suspend")["frames"][0], first(&events, "wake"));
    assert_eq!(
        (&frame["awaits"], &frame["branches"]["of"]),
        (&json!("select!"), &json!("select!"))
    );
    let listed = &frame["branches"]["listed"];
    assert_eq!(listed[0]["source"], "sleep(2 * SECOND)");
    assert_eq!(frame["children"][0]["branch"], listed[1]["id"]);
    assert_eq!((&wake["cause"], &wake["branch"]), (&json!("timer"), &listed[1]));
}

#[test]
fn a_wake_from_another_thread_names_the_innermost_branch() {
    #[async_fn]
    fn inner(receiver: futures_channel::oneshot::Receiver<()>) {
        _ = await_task!(timeout(1000 * SECOND, receiver));
    }

    #[async_fn]
    fn outer() {
        let (sender, receiver) = futures_channel::oneshot::channel();
        let (_kept, never) = oneshot::channel::<()>();
        spawn(async move { std::thread::spawn(move || sender.send(())).join().unwrap() });
        select! {
            _ = never => {}
            () = inner(receiver) => {}
        }
    }
    let events = record(outer());
    let wake = first(&events, "wake");
    assert_eq!((&wake["cause"], &wake["branch"]["source"]), (&json!("thread"), &json!("receiver")));
}
