//! A scheduler's ring: what its driver sleeps in, and its sockets queue operations on.

use core::cell::RefCell;
use core::ptr;
use core::task::Waker;
use core::time::Duration;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::vec::Vec;

use super::buffer::Pool;
use super::error;
use super::kernel::{Kernel, Key, Operation};
use super::reply::Reply;
use crate::driver::{Completions, Driver, Reactor};

const NO_WAIT: Option<Duration> = Some(Duration::ZERO);

pub(super) struct Ring {
    /// `None` once the scheduler is gone. No waker is called while it is borrowed.
    kernel: RefCell<Option<Kernel>>,
    pub(super) pool: Rc<Pool>,
    /// Answered when the reactor has news: a `net` socket is ready, or another thread woke a task.
    reactor_news: Reply<()>,
    /// Empty between calls. It is kept for its room.
    woken: RefCell<Vec<Waker>>,
}

impl Ring {
    fn new() -> io::Result<Self> {
        let pool = Rc::<Pool>::default();
        let kernel = Kernel::new(Rc::clone(&pool)).map_err(error::explain_setup)?;
        let kernel = RefCell::new(Some(kernel));
        Ok(Self { kernel, pool, reactor_news: Reply::new(), woken: RefCell::default() })
    }

    /// The ring of the scheduler that is running, which is set up at the first call.
    pub(super) fn current() -> io::Result<Rc<Self>> {
        Driver::with_current(|driver| driver.ring(Self::new))
            .unwrap_or_else(|| Err(error::no_scheduler()))
    }

    /// Fails unless this ring's scheduler is the one that is running: no other would turn it.
    pub(super) fn check_running(&self) -> io::Result<()> {
        let is_own =
            |driver: &Driver| driver.ring_in_use().is_some_and(|own| ptr::addr_eq(own, self));
        match Driver::with_current(is_own) {
            Some(true) => Ok(()),
            Some(false) | None => Err(error::other_scheduler()),
        }
    }

    /// Queues an operation, which the scheduler's next turn submits.
    pub(super) fn start(&self, operation: Operation) -> Key {
        self.with_kernel(|kernel, _| kernel.start(operation)).expect("a running ring is open")
    }

    /// Submits a cancellation now, since the scheduler may never turn again, and a socket stays
    /// open for as long as an operation on it.
    pub(super) fn cancel(&self, queue_cancellation: impl FnOnce(&mut Kernel)) {
        self.with_kernel(|kernel, woken| {
            queue_cancellation(kernel);
            // One call finishes only so many. If one fails, so will the next turn, which reports it.
            while let Ok(1..) = kernel.exchange(NO_WAIT, woken) {}
        });
    }

    fn exchange(&self, limit: Option<Duration>) -> usize {
        self.with_kernel(|kernel, woken| kernel.exchange(limit, woken))
            .unwrap_or(Ok(0))
            .unwrap_or_else(|error| {
                panic!("the kernel refused to run io_uring operations: {error}")
            })
    }

    /// Runs `body` unless the ring is closed, and then calls the wakers that it collected.
    fn with_kernel<R>(&self, body: impl FnOnce(&mut Kernel, &mut Vec<Waker>) -> R) -> Option<R> {
        let mut woken = self.woken.take();
        let result = self.kernel.borrow_mut().as_mut().map(|kernel| body(kernel, &mut woken));
        for waker in woken.drain(..) {
            // One bad waker must not cost the rest their wakes.
            crate::contain::contain_panic(|| waker.wake());
        }
        self.woken.replace(woken);
        result
    }
}

impl Completions for Ring {
    /// Submits the round's operations, and sleeps until one completes, `reactor` has news, or
    /// `limit` has passed.
    fn sleep(&self, reactor: &Arc<Reactor>, limit: Option<Duration>) {
        // Any call may have reaped the news, not only a sleep.
        let mut news = self.reactor_news.take();
        if news.is_none() && self.reactor_news.awaited().is_none() {
            let (fd, reply) = (Arc::clone(reactor), self.reactor_news.share());
            self.reactor_news.expect(self.start(Operation::Watch { fd, reply }));
        }
        self.exchange(if news.is_some() { NO_WAIT } else { limit });
        news = news.or_else(|| self.reactor_news.take());
        if news.is_some() {
            reactor.turn(NO_WAIT);
        }
    }

    /// Submits and reaps without sleeping, and says whether anything completed. With no operation
    /// under way, it costs no system call.
    fn glance(&self) -> bool {
        let watches = usize::from(self.reactor_news.awaited().is_some());
        let is_busy =
            self.kernel.borrow().as_ref().is_some_and(|kernel| kernel.in_flight() > watches);
        is_busy && self.exchange(NO_WAIT) > 0
    }

    /// Ends every operation, and closes the ring. Sockets that are left can only be dropped.
    fn close(&self) {
        // If this fails, dropping the kernel leaks what is in flight.
        _ = self.with_kernel(Kernel::drain);
        self.kernel.take();
    }
}
