//! A worker's loop: take a task from its own queue, or else steal some, or else sleep.

use core::cell::Cell;
use core::{hint, ptr};
use std::sync::Arc;

use super::Handle;
use super::io_parker::IoParker;
use super::shared::{Shared, steal_retrying};
use super::task::TaskRef;
use crate::budget;

pub(super) type Queue = crossbeam_deque::Worker<TaskRef>;

/// Polls between two looks beyond its own queue, so that busy tasks shut nothing out.
const BATCH: usize = 64;
/// Looks at the queues before a sleep. These few microseconds often save two system calls.
const SEARCH_ROUNDS: usize = 8;
const SPINS_PER_ROUND: usize = 16;

scoped_tls::scoped_thread_local!(static CURRENT: Worker);

pub(super) struct Worker {
    pool: Arc<Shared>,
    parker: Arc<IoParker>,
    index: usize,
    queue: Queue,
    /// The worker that it last tried to steal from.
    victim: Cell<usize>,
    /// While set, `end_search` will notify a sleeper of whatever this worker queues.
    is_searching: Cell<bool>,
}

impl Worker {
    /// The whole life of a worker's thread.
    pub(super) fn run(handle: Handle, parker: Arc<IoParker>, index: usize, queue: Queue) {
        let pool = Arc::clone(&handle.0);
        let driver = parker.driver().sharing(&pool.timers);
        let (victim, is_searching) = (Cell::new(index), Cell::new(false));
        let worker = Self { pool, parker, index, queue, victim, is_searching };
        let work = || {
            budget::unconstrained(|| while worker.run_batch().is_some() {});
            worker.pool.exit_worker();
        };
        CURRENT.set(&worker, || handle.enter(|| driver.enter(work)));
    }

    /// Queues `task` on this thread if that is one of `pool`'s workers, or else gives it back.
    pub(super) fn push_local(pool: &Shared, task: TaskRef) -> Option<TaskRef> {
        if !CURRENT.is_set() || pool.is_closed() {
            return Some(task);
        }
        CURRENT.with(|worker| {
            if !ptr::eq(&*worker.pool, pool) {
                return Some(task);
            }
            worker.queue.push(task);
            if !worker.is_searching.get() {
                pool.idle.notify_one();
            }
            None
        })
    }

    /// `None` once the pool is closed.
    fn run_batch(&self) -> Option<()> {
        for _ in 0..BATCH {
            if self.pool.is_closed() {
                return None;
            }
            let task = self.queue.pop().or_else(|| self.search())?;
            budget::refill();
            if let Some(task) = task.run(self.index) {
                self.queue.push(task);
                // Alone, it is next here, and another worker could do no better.
                if self.queue.len() > 1 {
                    self.pool.idle.notify_one();
                }
            }
        }
        self.maintenance();
        Some(())
    }

    /// Lets in what a worker would otherwise find only when it runs out of tasks.
    fn maintenance(&self) {
        self.parker.poll_io();
        self.pool.timers.fire();
        _ = self.pool.injector.steal_batch(&self.queue);
        // Its owner may be deep in one long poll.
        let victim = self.next_victim();
        if victim != self.index
            && let Some(task) = self.pool.stealers[victim].steal().success()
        {
            self.queue.push(task);
        }
        if self.queue.len() > 1 {
            self.pool.idle.notify_one();
        }
    }

    /// Finds a task, and sleeps until there is one. `None` once the pool is closed.
    fn search(&self) -> Option<TaskRef> {
        let pool = &*self.pool;
        pool.idle.start_search();
        self.is_searching.set(true);
        while !pool.is_closed() {
            if let Some(task) = (0..SEARCH_ROUNDS).find_map(|_| self.look_for_task()) {
                self.is_searching.set(false);
                pool.idle.end_search(|| pool.has_work());
                return Some(task);
            }
            let park = || self.parker.park(pool.timers.time_left());
            pool.idle.sleep(|| pool.has_work() || pool.is_closed(), park);
            pool.timers.fire();
        }
        None
    }

    fn look_for_task(&self) -> Option<TaskRef> {
        let Shared { injector, stealers, .. } = &*self.pool;
        let steal_from = |victim: usize| match stealers[victim].is_empty() {
            true => None,
            false => steal_retrying(|| stealers[victim].steal_batch_and_pop(&self.queue)),
        };
        let task = (self.queue.pop())
            .or_else(|| steal_retrying(|| injector.steal_batch_and_pop(&self.queue)))
            .or_else(|| stealers.iter().find_map(|_| steal_from(self.next_victim())));
        if task.is_none() {
            (0..SPINS_PER_ROUND).for_each(|_| hint::spin_loop());
        }
        task
    }

    fn next_victim(&self) -> usize {
        self.victim.update(|victim| (victim + 1) % self.pool.stealers.len());
        self.victim.get()
    }
}
