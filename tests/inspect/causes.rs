//! Who spawned each task, and who woke it.

use std::cell::Cell;
use std::future::{pending, poll_fn};
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::time::Duration;

use coro_core::time::{self, sleep};
use coro_core::{Scheduler, spawn};

use crate::support::*;

/// The task and the cause of each event of this kind.
fn causes(kind: &str, body: impl FnOnce(&Scheduler)) -> Vec<String> {
    let scheduler = Scheduler::new();
    let recorder = scheduler.record();
    body(&scheduler);
    let events = events(recorder).into_iter().filter(|event| event["event"] == kind);
    let cause = |event: serde_json::Value| match event.get("by") {
        Some(by) => format!("{}: {} {by}", event["task"], event["cause"].as_str().unwrap()),
        None => format!("{}: {}", event["task"], event["cause"].as_str().unwrap()),
    };
    events.map(cause).collect()
}

/// Spawns a task that never ends, and gives its waker.
fn parked(scheduler: &Scheduler) -> Waker {
    let slot = Rc::new(Cell::new(None));
    let kept = Rc::clone(&slot);
    scheduler.spawn(poll_fn(move |cx| {
        kept.set(Some(cx.waker().clone()));
        Poll::<()>::Pending
    }));
    turn(scheduler);
    slot.take().unwrap()
}

#[test]
fn a_spawn_is_by_a_task_or_from_outside() {
    let causes = causes("spawn", |scheduler| {
        scheduler.block_on(async { drop(spawn(pending::<()>())) });
    });
    assert_eq!(causes, ["1: outside", "2: task 1"]);
}

#[test]
fn a_timer_wakes_on_either_clock() {
    let causes = causes("wake", |scheduler| {
        scheduler.block_on(async {
            sleep(Duration::from_millis(20)).await;
            time::pause();
            sleep(Duration::from_secs(60)).await;
        });
    });
    assert_eq!(causes, ["1: timer", "1: timer"]);
}

#[test]
fn another_thread_is_told_from_code_between_two_runs() {
    let causes = causes("wake", |scheduler| {
        let waker = parked(scheduler);
        waker.wake_by_ref();
        turn(scheduler);
        std::thread::spawn(|| waker.wake()).join().unwrap();
        scheduler.block_on(async { sleep(Duration::from_millis(20)).await });
    });
    assert_eq!(causes, ["2: task 2", "1: outside", "3: task 3", "1: thread", "4: timer"]);
}

#[test]
fn the_end_hook_and_another_schedulers_task_are_outside() {
    let causes = causes("wake", |scheduler| {
        let waker = parked(scheduler);
        Scheduler::new().block_on(async { waker.wake_by_ref() });
        scheduler.on_task_end(move |_| waker.wake_by_ref());
        scheduler.spawn(async {});
        turn(scheduler);
    });
    assert_eq!(causes, ["2: task 2", "1: outside", "4: task 4", "1: outside"]);
}

#[cfg(feature = "net")]
#[test]
fn a_socket_wakes_as_io() {
    let causes = causes("wake", |scheduler| {
        scheduler.block_on(async {
            let listener = coro_core::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
            let address = listener.local_addr().unwrap();
            let _client = spawn(async move { std::net::TcpStream::connect(address).unwrap() });
            listener.accept().await.unwrap();
        });
    });
    assert_eq!(causes, ["1: io"]);
}
