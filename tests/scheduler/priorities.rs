//! Which ready task goes first.

use std::cell::Cell;
use std::rc::Rc;
use std::thread;

use coro_core::task::{Builder, Priority, Priority::*};
use coro_core::time::sleep;
use coro_core::{JoinHandle, Scheduler, block_on, run, spawn};

use crate::support::*;

fn spawn_at<T: 'static>(
    priority: Priority,
    future: impl Future<Output = T> + 'static,
) -> JoinHandle<T> {
    Builder::new().priority(priority).spawn(future)
}

async fn twice(log: Log, name: &str) {
    log.push(name);
    yield_now().await;
    log.push(name);
}

#[test]
fn a_level_takes_turns_and_finishes_before_the_next_one_starts() {
    let log = Log::default();
    let tasks =
        [(Low, "e"), (High, "b"), (Lowest, "f"), (Normal, "d"), (High, "c"), (Highest, "a")];
    for (priority, name) in tasks {
        assert_eq!(spawn_at(priority, twice(log.clone(), name)).priority(), priority);
    }
    run();
    assert_eq!(log.take().concat(), "aabcbcddeeff");
}

#[test]
fn the_future_of_block_on_is_at_the_default_level() {
    let log = Log::default();
    spawn_at(Low, twice(log.clone(), "l"));
    spawn(twice(log.clone(), "n"));
    spawn_at(High, twice(log.clone(), "h"));
    block_on(twice(log.clone(), "B"));
    assert_eq!(log.take().concat(), "hhBnB");
}

#[test]
fn a_task_does_not_inherit_a_priority() {
    let child = block_on(spawn_at(High, async { spawn(async {}).priority() }));
    assert_eq!(child.unwrap(), Normal);
}

/// How often `higher` has been polled when the first task after `disturb` gets its turn.
fn polls_right_after(levels: [Priority; 2], disturb: fn(std::task::Waker)) -> usize {
    let [higher, lower] = levels;
    let probe = Probe::default();
    spawn_at(higher, probe.task());
    let seen = probe.clone();
    spawn_at(lower, async move { disturb(probe.take_waker()) });
    block_on(spawn_at(lower, async move { seen.polls() })).unwrap()
}

const PAIRS: [[Priority; 2]; 4] = [[High, Normal], [Normal, Low], [Highest, High], [Low, Lowest]];

#[test]
fn a_woken_higher_task_goes_next() {
    for levels in PAIRS {
        assert_eq!(polls_right_after(levels, |waker| waker.wake()), 2, "{levels:?}");
    }
}

#[test]
fn a_higher_task_that_another_thread_wakes_goes_next() {
    for levels in PAIRS {
        let polls =
            polls_right_after(levels, |waker| thread::spawn(|| waker.wake()).join().unwrap());
        assert_eq!(polls, 2, "{levels:?}");
    }
}

#[test]
fn a_higher_task_whose_timer_is_due_goes_next() {
    for [higher, lower] in PAIRS {
        let sleeper = spawn_at(higher, async { sleep(ms(2)).await });
        spawn_at(lower, async { thread::sleep(ms(5)) });
        let next = spawn_at(lower, async move { sleeper.is_finished() });
        assert!(block_on(next).unwrap(), "{higher:?} over {lower:?}");
    }
}

#[test]
fn a_task_that_always_yields_shuts_out_lower_levels_but_not_its_own_or_its_timers() {
    let stop = Rc::new(Cell::new(false));
    let stopped = stop.clone();
    let lower = spawn(async {});
    spawn_at(High, async move {
        while !stopped.get() {
            yield_now().await;
        }
    });
    let peer = spawn_at(High, async move {
        sleep(ms(2)).await;
        stop.set(true);
        lower.is_finished()
    });
    assert!(!block_on(peer).unwrap());
}

#[test]
fn dropping_a_scheduler_drops_every_level() {
    let (log, scheduler) = (Log::default(), Scheduler::new());
    for priority in [Lowest, Low, Normal, High, Highest] {
        Builder::new().priority(priority).spawn_on(hold(log.on_drop("x")), &scheduler);
    }
    drop(scheduler);
    assert_eq!(log.take().concat(), "xxxxx");
}
