//! The loop: poll the first ready task, or sleep until an interrupt makes one ready.

use super::layout::{Align, Alignment};
use super::task::Home;
use super::{Full, Pool, ReadyQueue};

impl ReadyQueue {
    /// Gives the queue's only scheduler to the first caller, and `None` to every later one.
    pub fn claim(&'static self) -> Option<Scheduler> {
        Home::claim(self).map(|home| Scheduler { home })
    }
}

/// Runs the tasks of one [`ReadyQueue`], first come, first served.
///
/// Tasks that are unfinished when it is dropped keep their slots, and are never dropped. They
/// need not be `Send`, so it stays in the thread or interrupt that claimed it:
///
/// ```compile_fail,E0277
/// # use coro_core::embedded::ReadyQueue;
/// static READY: ReadyQueue = ReadyQueue::new();
/// let mut scheduler = READY.claim().unwrap();
/// std::thread::spawn(move || scheduler.step());
/// ```
pub struct Scheduler {
    home: Home,
}

impl Scheduler {
    /// A handle that starts tasks here. A task may keep a copy.
    pub fn spawner(&self) -> Spawner {
        Spawner { home: self.home }
    }

    /// Runs until every task has ended, and calls `idle` whenever none is ready.
    ///
    /// `idle` runs in the critical section that found the list empty, so no wake slips in between.
    /// It should return once an interrupt is pending, as `wfi` does on Arm and RISC-V. The handler
    /// runs just afterwards.
    ///
    /// # Panics
    ///
    /// A task's panic passes through, and ends that task alone.
    pub fn run(&mut self, mut idle: impl FnMut()) {
        loop {
            while self.step() {}
            let has_tasks = critical_section::with(|locked| {
                let has_tasks = self.home.has_tasks(locked);
                if has_tasks && !self.home.has_ready_task(locked) {
                    idle();
                }
                has_tasks
            });
            if !has_tasks {
                return;
            }
        }
    }

    /// Polls the first ready task, if there is one, for a program with a main loop of its own.
    pub fn step(&mut self) -> bool {
        let task = critical_section::with(|locked| self.home.pop(locked));
        task.map(|task| self.home.poll(task)).is_some()
    }
}

/// Tells [`Pool::spawn`] which [`Scheduler`] is to run a task. Like that, it is not `Send`:
///
/// ```compile_fail,E0277
/// # use coro_core::embedded::ReadyQueue;
/// static READY: ReadyQueue = ReadyQueue::new();
/// let spawner = READY.claim().unwrap().spawner();
/// std::thread::spawn(move || drop(spawner));
/// ```
#[derive(Clone, Copy)]
pub struct Spawner {
    home: Home,
}

impl<const SIZE: usize, const ALIGN: usize, const SLOTS: usize> Pool<SIZE, ALIGN, SLOTS>
where
    Align<ALIGN>: Alignment,
{
    /// Moves the future into a free slot, and queues it on the spawner's scheduler, unpolled.
    ///
    /// # Errors
    ///
    /// Hands the future back if every slot holds an unfinished task.
    pub fn spawn<F>(&'static self, spawner: Spawner, future: F) -> Result<(), Full<F>>
    where
        F: Future<Output = ()> + 'static,
    {
        self.admit(future).map(|task| spawner.home.start(task))
    }
}
