//! Seeded sequences of spawn, wake, abort and drop, checked against a model of the ready lists.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};

use coro_core::task::{Builder, Priority, Priority::*};
use coro_core::{JoinHandle, Scheduler};

use crate::heap::bytes_kept_by;
use crate::support::*;

/// A task that never ends by itself, and what the model knows of it.
struct Subject {
    handle: Option<JoinHandle<()>>,
    waker: Rc<RefCell<Option<Waker>>>,
    priority: Priority,
    aborted: bool,
    ended: bool,
}

#[derive(Default)]
struct World {
    scheduler: Scheduler,
    log: Log,
    subjects: Vec<Subject>,
    ready: Vec<usize>,
}

impl World {
    fn spawn(&mut self, priority: Priority) {
        let id = self.subjects.len();
        let waker = Rc::new(RefCell::new(None));
        let (slot, log, drop_log) = (waker.clone(), self.log.clone(), self.log.clone());
        let guard = on_drop(move || drop_log.push(format!("drop {id}")));
        let future = poll_fn(move |cx| {
            let _ = &guard;
            log.push(format!("poll {id}"));
            slot.replace(Some(cx.waker().clone()));
            Poll::Pending
        });
        let builder = Builder::new().priority(priority);
        let builder = if id.is_multiple_of(3) { builder.name(id.to_string()) } else { builder };
        let handle = Some(builder.spawn_on(future, &self.scheduler));
        self.subjects.push(Subject { handle, waker, priority, aborted: false, ended: false });
        self.expect_turn(id);
    }

    fn expect_turn(&mut self, id: usize) {
        if !self.subjects[id].ended && !self.ready.contains(&id) {
            self.ready.push(id);
        }
    }

    fn wake(&mut self, id: usize) {
        let waker = self.subjects[id].waker.borrow().clone();
        if let Some(waker) = waker {
            waker.wake();
            self.expect_turn(id);
        }
    }

    fn abort(&mut self, id: usize) {
        let subject = &mut self.subjects[id];
        if let Some(handle) = &subject.handle {
            assert_eq!(handle.is_finished(), subject.ended);
            handle.abort();
            subject.aborted = true;
            self.expect_turn(id);
        }
    }

    /// Runs every ready task of level `down_to` or higher.
    fn run_one_round(&mut self, down_to: Priority, seed: u64) {
        let last = Builder::new().priority(down_to).spawn_on(async {}, &self.scheduler);
        self.scheduler.block_on(last).unwrap();
        // Stable, so each level stays first in, first out.
        self.ready.sort_by_key(|&id| Reverse(self.subjects[id].priority));
        let due = self.ready.partition_point(|&id| self.subjects[id].priority >= down_to);
        let turn = |id: usize| {
            let subject = &mut self.subjects[id];
            subject.ended = subject.aborted;
            format!("{} {id}", if subject.ended { "drop" } else { "poll" })
        };
        let expected: Vec<_> = self.ready.drain(..due).map(turn).collect();
        assert_eq!(self.log.take(), expected, "seed {seed}");
    }
}

fn play(seed: u64) {
    let mut state = seed;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let levels: &[_] =
        if seed.is_multiple_of(4) { &[Normal] } else { &[Lowest, Low, Normal, High, Highest] };
    let mut world = World::default();
    world.spawn(Normal);
    for _ in 0..300 {
        let id = below(world.subjects.len());
        match below(12) {
            0 | 1 => world.spawn(levels[below(levels.len())]),
            2..=6 => world.wake(id),
            7 => world.abort(id),
            8 => world.subjects[id].handle = None,
            9 => drop(world.subjects[id].waker.take()),
            _ => world.run_one_round([Lowest, Low, Normal][below(3)], seed),
        }
    }
    drop(world.scheduler);
    let left = world.subjects.iter().filter(|subject| !subject.ended);
    assert_eq!(world.log.take().len(), left.count(), "seed {seed}");
}

#[test]
fn random_sequences_follow_the_model_and_leak_nothing() {
    for seed in 0..200 {
        assert_eq!(bytes_kept_by(|| play(seed)), 0, "seed {seed}");
    }
}
