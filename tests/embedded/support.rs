use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};

/// A scheduler on a static queue of the caller's own.
macro_rules! scheduler {
    () => {{
        static READY: coro_core::embedded::ReadyQueue = coro_core::embedded::ReadyQueue::new();
        READY.claim().unwrap()
    }};
}
pub(crate) use scheduler;

pub fn never_idle() {
    panic!("a task is stuck");
}

/// What happened, in order. It is not `Send`, so nor is a task that holds it.
#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<String>>);

impl Log {
    pub fn push(&self, event: char) {
        self.0.borrow_mut().push(event);
    }

    pub fn text(&self) -> String {
        self.0.borrow().clone()
    }
}

#[derive(Default)]
struct Wakes(AtomicUsize);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, SeqCst);
    }
}

/// A future that the test polls by hand.
pub struct Probe<F> {
    future: Pin<Box<F>>,
    wakes: Arc<Wakes>,
}

impl<F: Future> Probe<F> {
    pub fn new(future: F) -> Self {
        Self { future: Box::pin(future), wakes: Arc::default() }
    }

    /// Polls once, and checks that the future waits.
    #[track_caller]
    pub fn waiting(future: F) -> Self {
        let mut probe = Self::new(future);
        assert!(probe.poll().is_pending());
        probe
    }

    /// Uses a new waker each time, as an executor may.
    pub fn poll(&mut self) -> Poll<F::Output> {
        self.wakes = Arc::default();
        self.future.as_mut().poll(&mut Context::from_waker(&Waker::from(self.wakes.clone())))
    }

    pub fn is_woken(&self) -> bool {
        self.wakes.0.load(SeqCst) > 0
    }
}
