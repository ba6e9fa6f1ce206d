//! Polling by hand.

use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

use crate::support::{WakeCount, poll_with};

/// A future with a new waker for each poll, so that a wake of an older one goes unseen.
pub struct Waiter<F> {
    future: Pin<Box<F>>,
    wakes: Arc<WakeCount>,
}

impl<F: Future> Waiter<F> {
    pub fn new(future: F) -> Self {
        Self { future: Box::pin(future), wakes: Arc::default() }
    }

    /// Polls `future` once, and expects it to wait.
    #[track_caller]
    pub fn pending(future: F) -> Self {
        let mut waiter = Self::new(future);
        assert!(waiter.poll().is_pending());
        waiter
    }

    pub fn poll(&mut self) -> Poll<F::Output> {
        self.wakes = Arc::default();
        poll_with(&mut self.future, &Arc::clone(&self.wakes).into())
    }

    pub fn future(&mut self) -> Pin<&mut F> {
        self.future.as_mut()
    }

    pub fn is_woken(&self) -> bool {
        self.wakes.get() > 0
    }

    /// Expects that it was woken and is ready.
    #[track_caller]
    pub fn finish(mut self) -> F::Output {
        assert!(self.is_woken(), "not woken");
        let Poll::Ready(output) = self.poll() else { panic!("not ready") };
        output
    }
}
