//! What a dump shows, and from where it can be taken.

use std::fmt;
use std::future::pending;
use std::process::{Command, Stdio};

use coro_core::inspect::{self, Activity, Dump};
use coro_core::{Scheduler, async_fn, await_task, spawn, yield_now};

use crate::support::*;

#[async_fn]
fn keep<T>(opaque: T) {
    await_task!(pending::<()>());
    drop(opaque);
}

fn activities(dump: &Dump) -> Vec<(u64, Activity)> {
    dump.tasks.iter().map(|task| (task.id.0, task.activity)).collect()
}

#[test]
fn every_unfinished_task_is_listed_once_oldest_first() {
    let scheduler = Scheduler::new();
    assert_eq!(scheduler.dump().to_string(), "no tasks\n");
    let dump = scheduler.block_on(async {
        spawn(keep(()));
        spawn(count_to(0));
        spawn(count_to(9));
        count_to(1).await;
        spawn(count_to(9));
        inspect::dump()
    });
    let left = [(2, Activity::Waiting), (4, Activity::Ready), (5, Activity::NotStarted)];
    assert_eq!(activities(&dump)[0], (1, Activity::Running));
    assert_eq!(activities(&dump)[1..], left);
    assert_eq!(activities(&scheduler.dump()), left);
}

#[test]
fn a_running_task_shows_its_last_suspension() {
    #[async_fn]
    fn introspect() -> String {
        let mut step = 1;
        yield_now!();
        step += 1;
        format!("{}now {step}", inspect::dump())
    }

    let scheduler = Scheduler::new();
    let text = scheduler.block_on(scheduler.spawn(introspect())).unwrap();
    assert!(text.starts_with("task 1 (introspect): running\n"), "{text}");
    assert!(text.contains("step = 1\n"), "{text}");
    let end = "task 2 (JoinHandle<String>): waiting\n└─ JoinHandle for task 1\nnow 2";
    assert!(text.ends_with(end), "{text}");
}

#[test]
fn machines_under_a_native_join_are_siblings() {
    #[async_fn]
    fn both() {
        await_task!(futures_util::future::join(keep(Vec::<u8>::new()), keep(())));
    }

    let scheduler = Scheduler::new();
    scheduler.spawn(both());
    turn(&scheduler);
    let dump = scheduler.dump();
    let children = &dump.tasks[0].frames[0].children;
    assert_eq!(children.iter().map(|frame| frame.point.function).collect::<Vec<_>>(), ["keep"; 2]);
    let text = dump.to_string();
    assert!(text.contains("   ├─ keep in "), "{text}");
    assert!(text.contains("   │  │  opaque: Vec<u8>\n   │  └─ Pending<()>\n   └─ keep"), "{text}");
}

#[test]
fn a_task_is_named_after_its_function() {
    struct Worker;

    impl Worker {
        #[async_fn]
        fn work(self, _job: fn(u8, u8) -> u8) {}
    }

    #[async_fn]
    fn borrows() {
        let text = String::new();
        await_task!(keep(&text));
    }

    async fn native() {}

    let scheduler = Scheduler::new();
    scheduler.spawn(Worker.work(u8::max));
    scheduler.spawn(borrows());
    scheduler.spawn(keep((1_u8, 2_u8)));
    scheduler.spawn(native());
    let names: Vec<_> = scheduler.dump().tasks.into_iter().map(|task| task.name).collect();
    assert_eq!(names, ["Worker::work", "borrows", "keep<(u8, u8)>", "native"]);
}

#[test]
fn a_value_stays_on_its_line() {
    struct Unruly;

    impl fmt::Debug for Unruly {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("é\r\ntask 9\u{1b}[2J\u{202e}\"")
        }
    }

    #[async_fn]
    fn hold(value: Unruly) -> Unruly {
        await_task!(pending::<()>());
        value
    }

    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    scheduler.spawn(hold(Unruly));
    turn(&scheduler);
    let recording = recorder.stop();
    for text in [scheduler.dump().to_string(), recording.to_string()] {
        assert!(text.contains(r#"value = é\r\ntask 9\u{1b}[2J\u{202e}""#), "{text}");
    }
    let stored = format!("{Unruly:?}");
    let events = parse(&recording.to_json_lines());
    assert!(events.iter().any(|event| event["frames"][0]["locals"][0]["value"] == stored));
}

#[test]
fn the_deadlock_example_shows_who_waits_for_what() {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--features", "inspect", "--example", "deadlock"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success());
    let printed = String::from_utf8_lossy(&output.stdout).replace('\\', "/");
    assert_eq!(printed, include_str!("../../examples/deadlock.out"));
}

#[test]
fn a_child_that_was_not_polled_last_time_is_still_shown() {
    #[async_fn]
    fn child(number: u32) {
        yield_now!();
        if number == 77 {
            await_task!(std::future::pending::<()>());
        }
        yield_now!();
    }
    let scheduler = Scheduler::new();
    scheduler.spawn(coro_core::future::join_all((0..100).map(child)));
    (0..200).for_each(|_| turn(&scheduler));
    let shown = scheduler.dump().to_string();
    assert_eq!(
        (shown.matches("child in").count(), shown.matches("number = 77").count()),
        (1, 1),
        "{shown}"
    );
}
