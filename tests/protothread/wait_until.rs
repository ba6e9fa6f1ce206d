//! `wait_until!`, with the same cases under the macro and in native async.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Wake, Waker};

use coro_core::protothread::{Protothread, Step};
use coro_core::sync::Notify;
use coro_core::time::{self, Duration, Instant};
use coro_core::{Scheduler, async_fn, join, spawn, wait_until};

mod machine {
    use super::*;

    #[async_fn]
    pub fn spin(condition: impl Fn() -> bool) {
        wait_until!(condition());
    }

    #[async_fn]
    pub fn spin_on_borrow(items: &RefCell<Vec<u8>>) {
        wait_until!(!items.borrow().is_empty());
    }

    #[async_fn]
    pub fn park(items: &RefCell<Vec<u8>>, changed: &Notify) {
        wait_until!(items.borrow().len() == 2, changed);
    }
}

mod native {
    use super::*;

    pub async fn spin(condition: impl Fn() -> bool) {
        wait_until!(condition());
    }

    pub async fn spin_on_borrow(items: &RefCell<Vec<u8>>) {
        wait_until!(!items.borrow().is_empty());
    }

    pub async fn park(items: &RefCell<Vec<u8>>, changed: &Notify) {
        wait_until!(items.borrow().len() == 2, changed);
    }
}

const WAIT: Duration = Duration::from_millis(50);

/// Runs `test` on a paused clock, and gives the virtual time that it took.
fn virtual_time_of(test: impl AsyncFnOnce(Instant)) -> Duration {
    Scheduler::new().block_on(async {
        time::pause();
        let start = Instant::now();
        test(start).await;
        start.elapsed()
    })
}

/// The same condition, which fails the test where a stuck clock would hang it.
fn bounded(condition: impl Fn() -> bool) -> impl Fn() -> bool {
    let looks = Cell::new(0);
    move || {
        assert!(looks.replace(looks.get() + 1) < 1000, "the condition never came to hold");
        condition()
    }
}

#[derive(Default)]
struct WakeCount(AtomicU8);

impl Wake for WakeCount {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Relaxed);
    }
}

macro_rules! cases {
    ($module:ident, $functions:ident) => {
        mod $module {
            use super::$functions::{park, spin, spin_on_borrow};
            use super::*;

            #[test]
            fn it_does_not_suspend_if_the_condition_holds() {
                let (items, changed) = (RefCell::new(vec![1, 2]), Notify::new());
                let mut thread = pin!(Protothread::<256>::new());
                thread.as_mut().start(spin(|| true));
                assert_eq!(thread.as_mut().step(), Step::Finished(()));
                thread.as_mut().start(park(&items, &changed));
                assert_eq!(thread.step(), Step::Finished(()));
            }

            #[test]
            fn it_looks_once_in_each_step() {
                let looks = Cell::new(0);
                let mut thread = pin!(Protothread::<256>::new());
                thread.as_mut().start(spin(|| looks.replace(looks.get() + 1) == 2));
                let steps = [(); 3].map(|()| (thread.as_mut().step(), looks.get()));
                assert_eq!(
                    steps,
                    [(Step::Waiting, 1), (Step::Waiting, 2), (Step::Finished(()), 3)]
                );
            }

            #[test]
            fn the_conditions_temporaries_are_dropped_before_it_suspends() {
                let items = RefCell::new(Vec::new());
                let mut thread = pin!(Protothread::<256>::new());
                thread.as_mut().start(spin_on_borrow(&items));
                assert_eq!(thread.as_mut().step(), Step::Waiting);
                items.borrow_mut().push(1);
                assert_eq!(thread.step(), Step::Finished(()));
            }

            #[test]
            fn with_a_notify_it_is_polled_only_when_notified() {
                let shared = Rc::new((RefCell::new(Vec::new()), Notify::new()));
                let (for_task, mut polls) = (shared.clone(), 0);
                virtual_time_of(async |_| {
                    spawn(async move {
                        for item in 0..2 {
                            time::sleep(WAIT).await;
                            for_task.0.borrow_mut().push(item);
                            for_task.1.notify_waiters();
                        }
                    });
                    let mut parked = pin!(park(&shared.0, &shared.1));
                    let counted = poll_fn(|cx| {
                        polls += 1;
                        parked.as_mut().poll(cx)
                    });
                    counted.await;
                });
                assert_eq!(polls, 3);
            }

            #[test]
            fn a_paused_clock_reaches_the_time_that_it_waits_for() {
                let test = async |start| spin(bounded(|| Instant::now() >= start + WAIT)).await;
                assert_eq!(virtual_time_of(test), WAIT);
            }

            #[test]
            fn a_paused_clock_wakes_the_task_that_it_waits_for() {
                let took = virtual_time_of(async |_| {
                    let setter = spawn(time::sleep(WAIT));
                    spin(bounded(|| setter.is_finished())).await;
                });
                assert!((WAIT..=WAIT + Duration::from_millis(1)).contains(&took), "{took:?}");
            }

            #[test]
            fn on_a_paused_clock_another_wake_adds_only_one_look() {
                let (is_done, looks) = (Cell::new(false), Cell::new(0));
                let took = virtual_time_of(async |_| {
                    let sleeper = async {
                        for _ in 0..100 {
                            time::sleep(Duration::from_micros(1001)).await;
                        }
                        is_done.set(true);
                    };
                    let condition = || {
                        looks.update(|looks| looks + 1);
                        is_done.get()
                    };
                    join!(spin(condition), sleeper);
                });
                // It looks at the start, at each millisecond, and at the end of each sleep.
                assert_eq!((took.as_millis(), looks.get()), (101, 1 + 101 + 100));
            }

            #[test]
            fn on_a_paused_clock_each_waker_is_kept_and_woken_once() {
                let counts = [(); 2].map(|()| Arc::new(WakeCount::default()));
                virtual_time_of(async |_| {
                    let mut waiting = pin!(spin(|| false));
                    for count in counts.iter().cycle().take(100) {
                        let waker = Waker::from(count.clone());
                        let poll = waiting.as_mut().poll(&mut Context::from_waker(&waker));
                        assert!(poll.is_pending());
                    }
                    assert_eq!(counts.each_ref().map(Arc::strong_count), [2, 2]);
                    time::sleep(WAIT).await;
                });
                assert_eq!(counts.map(|count| count.0.load(Relaxed)), [1, 1]);
            }

            #[cfg(feature = "embedded")]
            #[test]
            fn the_embedded_scheduler_keeps_it_ready() {
                use coro_core::embedded::{Pool, ReadyQueue};

                static READY: ReadyQueue = ReadyQueue::new();
                static POOL: Pool<64, 8, 1> = Pool::new();
                static LOOKS: AtomicU8 = AtomicU8::new(0);
                let mut scheduler = READY.claim().unwrap();
                POOL.spawn(scheduler.spawner(), spin(|| LOOKS.fetch_add(1, Relaxed) == 3)).unwrap();
                scheduler.run(|| panic!("it slept"));
                assert_eq!(LOOKS.load(Relaxed), 4);
            }
        }
    };
}

cases!(under_the_macro, machine);
cases!(in_native_async, native);
