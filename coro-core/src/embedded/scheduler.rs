//! The loop: poll the first ready task, or sleep until an interrupt makes one ready.

use core::marker::PhantomData;

use super::ReadyQueue;

impl ReadyQueue {
    /// Gives the queue's only scheduler to the first caller, and `None` to every later one.
    pub fn claim(&'static self) -> Option<Scheduler> {
        let was_claimed = critical_section::with(|_| self.claimed.replace(true));
        (!was_claimed).then_some(Scheduler(Spawner { queue: self, _not_send: PhantomData }))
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
pub struct Scheduler(Spawner);

impl Scheduler {
    /// A handle that starts tasks here. A task may keep a copy.
    pub fn spawner(&self) -> Spawner {
        self.0
    }

    /// Runs until every task has ended, and calls `idle` whenever none is ready.
    ///
    /// `idle` runs in the critical section that found the list empty, so no wake slips in between.
    /// It should return once an interrupt is pending, as `wfi` does on Arm and RISC-V. The handler
    /// runs just afterwards. On a Cortex-M the critical section must mask with PRIMASK, since `wfi`
    /// does not return for an interrupt that BASEPRI masks.
    ///
    /// # Panics
    ///
    /// A task's panic passes through, and ends that task alone.
    pub fn run(&mut self, mut idle: impl FnMut()) {
        while self.0.queue.alive.get() > 0 {
            self.step_or(&mut idle);
        }
    }

    /// Polls the first ready task, if there is one, for a program with a main loop of its own.
    pub fn step(&mut self) -> bool {
        self.step_or(|| ())
    }

    fn step_or(&mut self, idle: impl FnOnce()) -> bool {
        let queue = self.0.queue;
        let task = critical_section::with(|locked| queue.pop(locked).ok_or_else(idle));
        task.map(|task| task.poll(queue)).is_ok()
    }
}

/// Tells [`spawn`](super::Pool::spawn) which [`Scheduler`] is to run a task. It is not `Send` either:
///
/// ```compile_fail,E0277
/// # use coro_core::embedded::ReadyQueue;
/// static READY: ReadyQueue = ReadyQueue::new();
/// let spawner = READY.claim().unwrap().spawner();
/// std::thread::spawn(move || drop(spawner));
/// ```
#[derive(Clone, Copy)]
pub struct Spawner {
    pub(super) queue: &'static ReadyQueue,
    _not_send: PhantomData<*const ()>,
}
