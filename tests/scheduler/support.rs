use std::any::Any;
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

/// Events in the order they happened.
#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    pub fn push(&self, event: impl ToString) {
        self.0.borrow_mut().push(event.to_string());
    }

    pub fn take(&self) -> Vec<String> {
        self.0.take()
    }

    /// A value that logs `event` when it is dropped.
    pub fn on_drop(&self, event: &'static str) -> impl Sized + use<> {
        let log = self.clone();
        on_drop(move || log.push(event))
    }
}

pub fn on_drop<F: FnOnce()>(action: F) -> impl Sized + use<F> {
    struct OnDrop<F: FnOnce()>(Option<F>);
    impl<F: FnOnce()> Drop for OnDrop<F> {
        fn drop(&mut self) {
            self.0.take().unwrap()();
        }
    }
    OnDrop(Some(action))
}

/// Owns `value`, polled or not, and never ends.
pub async fn hold<T>(_value: T) {
    std::future::pending().await
}

pub async fn yield_now() {
    let mut yielded = false;
    poll_fn(|cx| {
        if std::mem::replace(&mut yielded, true) {
            return Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}

pub async fn own_waker() -> Waker {
    poll_fn(|cx| Poll::Ready(cx.waker().clone())).await
}

/// Polls `future` once with the calling task's waker.
#[allow(dead_code, reason = "under `inspect`, the tests that use it are left out")]
pub async fn poll_once<F: Future + Unpin>(future: &mut F) -> Poll<F::Output> {
    poll_fn(|cx| Poll::Ready(Pin::new(&mut *future).poll(cx))).await
}

pub fn poll_with<F: Future + Unpin>(future: &mut F, waker: &Waker) -> Poll<F::Output> {
    Pin::new(future).poll(&mut Context::from_waker(waker))
}

/// Awaits `future`, and says how often it was polled.
pub async fn count_polls(future: impl Future<Output = ()>) -> usize {
    let mut future = pin!(future);
    let mut polls = 0;
    poll_fn(|cx| {
        polls += 1;
        future.as_mut().poll(cx)
    })
    .await;
    polls
}

/// Watches a task that never ends.
#[derive(Clone, Default)]
pub struct Probe {
    polls: Rc<Cell<usize>>,
    waker: Rc<Cell<Option<Waker>>>,
}

impl Probe {
    pub fn task(&self) -> impl Future<Output = ()> + use<> {
        let probe = self.clone();
        poll_fn(move |cx| {
            probe.polls.update(|polls| polls + 1);
            probe.waker.set(Some(cx.waker().clone()));
            Poll::Pending
        })
    }

    pub fn polls(&self) -> usize {
        self.polls.get()
    }

    pub fn take_waker(&self) -> Waker {
        self.waker.take().expect("the task was polled")
    }
}

/// A waker that is not the scheduler's.
#[derive(Default)]
pub struct WakeCount(AtomicUsize);

impl WakeCount {
    pub fn get(&self) -> usize {
        self.0.load(SeqCst)
    }
}

impl Wake for WakeCount {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, SeqCst);
    }
}

/// Gives every ready task many turns, and the inbox and timers several.
pub async fn settle() {
    for _ in 0..200 {
        yield_now().await;
    }
}

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn message(payload: Box<dyn Any + Send>) -> String {
    match payload.downcast::<String>() {
        Ok(text) => *text,
        Err(payload) => payload.downcast_ref::<&str>().unwrap().to_string(),
    }
}

#[track_caller]
pub fn panic_message<T>(body: impl FnOnce() -> T) -> String {
    let outcome = catch_unwind(AssertUnwindSafe(body));
    message(outcome.err().expect("it should have panicked"))
}
