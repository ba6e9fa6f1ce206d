//! Seeded sequences of spawn, wake, abort and drop, checked against a model of the ready list.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};

use coro_core::{JoinHandle, Scheduler};

use crate::heap::bytes_kept_by;
use crate::support::*;

/// A task that never ends by itself, and what the model knows of it.
struct Subject {
    handle: Option<JoinHandle<()>>,
    waker: Rc<RefCell<Option<Waker>>>,
    aborted: bool,
    ended: bool,
}

#[derive(Default)]
struct World {
    scheduler: Scheduler,
    log: Log,
    subjects: Vec<Subject>,
    ready: VecDeque<usize>,
}

impl World {
    fn spawn(&mut self) {
        let id = self.subjects.len();
        let waker = Rc::new(RefCell::new(None));
        let (slot, log, drop_log) = (waker.clone(), self.log.clone(), self.log.clone());
        let guard = on_drop(move || drop_log.push(format!("drop {id}")));
        let handle = Some(self.scheduler.spawn(poll_fn(move |cx| {
            let _ = &guard;
            log.push(format!("poll {id}"));
            slot.replace(Some(cx.waker().clone()));
            Poll::Pending
        })));
        self.subjects.push(Subject { handle, waker, aborted: false, ended: false });
        self.expect_turn(id);
    }

    fn expect_turn(&mut self, id: usize) {
        if !self.subjects[id].ended && !self.ready.contains(&id) {
            self.ready.push_back(id);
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

    fn run_one_round(&mut self, seed: u64) {
        self.scheduler.block_on(yield_now());
        let turn = |id: usize| {
            let subject = &mut self.subjects[id];
            subject.ended = subject.aborted;
            format!("{} {id}", if subject.ended { "drop" } else { "poll" })
        };
        let expected: Vec<_> = self.ready.drain(..).map(turn).collect();
        assert_eq!(self.log.take(), expected, "seed {seed}");
    }
}

fn play(seed: u64) {
    let mut state = seed;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut world = World::default();
    world.spawn();
    for _ in 0..300 {
        let id = below(world.subjects.len());
        match below(12) {
            0 | 1 => world.spawn(),
            2..=6 => world.wake(id),
            7 => world.abort(id),
            8 => world.subjects[id].handle = None,
            9 => drop(world.subjects[id].waker.take()),
            _ => world.run_one_round(seed),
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
