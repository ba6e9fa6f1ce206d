//! A scheduler's ring: what its driver sleeps in, and its sockets queue operations on.

use core::cell::RefCell;
use core::mem;
use core::time::Duration;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::buffer::Pool;
use super::error;
use super::kernel::{Kernel, NO_WAIT, Operation};
use super::reply::Reply;
use crate::driver::{Completions, Driver, Reactor, wake_all};

const NO_SCHEDULER: &str =
    "`coro_core::uring` needs a running scheduler: use `block_on` or `spawn`";

pub(super) struct Ring {
    /// `None` once the scheduler is gone. No waker is called while it is borrowed.
    kernel: RefCell<Option<Kernel>>,
    pub(super) pool: Rc<Pool>,
    /// Delivered when a `net` socket is ready, or another thread has woken a task.
    reactor_ready: Rc<Reply<()>>,
}

impl Ring {
    fn new() -> io::Result<Self> {
        let pool = Rc::<Pool>::default();
        let kernel = Kernel::new(Rc::clone(&pool)).map_err(error::explain_setup)?;
        Ok(Self { kernel: RefCell::new(Some(kernel)), pool, reactor_ready: Reply::new() })
    }

    /// The ring of the scheduler that is running, which is set up at the first call.
    pub(super) fn current() -> io::Result<Rc<Self>> {
        Driver::with_current(|driver| driver.ring(Self::new))
            .unwrap_or_else(|| Err(io::Error::other(NO_SCHEDULER)))
    }

    /// Fails unless this ring's scheduler is the one that is running: no other would turn it.
    pub(super) fn check_running(&self) -> io::Result<()> {
        if Driver::with_current(|driver| driver.has_ring(self)) == Some(true) {
            return Ok(());
        }
        Err(io::Error::other(
            "an io_uring socket or file works only under the scheduler that made it, \
             which is not running or has been dropped",
        ))
    }

    /// Unless `reply` awaits an operation, queues one, which the scheduler's next turn submits.
    pub(super) fn start<T>(
        &self,
        reply: &Rc<Reply<T>>,
        new: impl FnOnce(Rc<Reply<T>>) -> Operation,
    ) {
        if reply.pending.get().is_none() {
            let operation = new(Rc::clone(reply));
            reply.pending.set(self.kernel.borrow_mut().as_mut().map(|it| it.start(operation)));
        }
    }

    fn submit_and_wait(&self, limit: Option<Duration>) -> usize {
        let reaped = self.with_kernel(|kernel| kernel.submit_and_wait(limit)).unwrap_or(Ok(0));
        reaped.unwrap_or_else(|error| {
            panic!("the kernel refused to run io_uring operations: {error}")
        })
    }

    /// Runs `body` unless the ring is closed, and then calls the wakers that it collected.
    pub(super) fn with_kernel<R>(&self, body: impl FnOnce(&mut Kernel) -> R) -> Option<R> {
        let mut borrow = self.kernel.borrow_mut();
        let kernel = borrow.as_mut()?;
        let result = body(kernel);
        let mut woken = mem::take(&mut kernel.woken);
        drop(borrow);
        wake_all(&mut woken);
        if let Some(kernel) = self.kernel.borrow_mut().as_mut() {
            // For its capacity.
            kernel.woken = woken;
        }
        Some(result)
    }
}

impl Completions for Ring {
    fn sleep(&self, reactor: &Arc<Reactor>, limit: Option<Duration>) {
        // Any call may have reaped it, not only a sleep.
        let was_ready = self.reactor_ready.result.take().is_some();
        if !was_ready {
            self.start(&self.reactor_ready, |reply| {
                Operation::poll_reactor(reactor.clone(), reply)
            });
        }
        self.submit_and_wait(if was_ready { NO_WAIT } else { limit });
        if was_ready || self.reactor_ready.result.take().is_some() {
            reactor.turn(NO_WAIT);
        }
    }

    /// With no operation under way, it costs no system call.
    fn poll_events(&self) -> bool {
        let own = usize::from(self.reactor_ready.pending.get().is_some());
        let is_busy = self.kernel.borrow().as_ref().is_some_and(|kernel| kernel.in_flight() > own);
        is_busy && self.submit_and_wait(NO_WAIT) > 0
    }

    fn has_file_operations(&self) -> bool {
        self.kernel.borrow().as_ref().is_some_and(Kernel::has_file_operations)
    }

    fn close(&self) {
        // If this fails, dropping the kernel leaks what is in flight.
        _ = self.with_kernel(Kernel::drain);
        self.kernel.take();
    }
}
