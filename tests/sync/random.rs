//! Seeded random operations, run on our types and on tokio's. Every result and wake must agree.

use std::fmt::Debug;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use fastrand::Rng;

use crate::support::WakeCount;
use crate::waiter::Waiter;

const SEEDS: u64 = 500;
const STEPS: u32 = 120;

#[derive(Default)]
struct Trace(Vec<String>);

impl Trace {
    fn note(&mut self, what: &str, result: impl Debug) {
        self.0.push(format!("{what}: {result:?}"));
    }
}

/// Futures that have not ended.
struct Waiters<F>(Vec<Waiter<F>>);

impl<F: Future> Waiters<F> {
    /// Adds a future, polls one or cancels one.
    fn step(&mut self, rng: &mut Rng, make: impl FnOnce() -> F) -> Option<F::Output> {
        let index = match rng.choice(0..self.0.len()).map(|index| (index, rng.u8(..6))) {
            Some((index, 0)) => {
                self.0.remove(index);
                return None;
            }
            Some((index, 1 | 2)) => index,
            Some((index, 3)) => self.0.iter().position(Waiter::is_woken).unwrap_or(index),
            _ => {
                self.0.push(Waiter::new(make()));
                self.0.len() - 1
            }
        };
        let Poll::Ready(output) = self.0[index].poll() else { return None };
        self.0.remove(index);
        Some(output)
    }

    fn woken(&self) -> Vec<bool> {
        self.0.iter().map(Waiter::is_woken).collect()
    }
}

/// Calls `poll` with a new waker, which `wakes` counts from then on.
fn watch<T>(wakes: &mut Arc<WakeCount>, poll: impl FnOnce(&mut Context<'_>) -> T) -> T {
    *wakes = Arc::default();
    poll(&mut Context::from_waker(&Waker::from(Arc::clone(wakes))))
}

macro_rules! scripts {
    ($name:ident, $library:ident) => {
        mod $name {
            use $library::sync::{Mutex, Notify, Semaphore, mpsc, oneshot};

            use super::*;

            pub fn mutex(rng: &mut Rng, trace: &mut Trace) {
                let mutex = Mutex::new(0);
                let mut locks = Waiters(Vec::new());
                let mut guard = None;
                for _ in 0..STEPS {
                    match rng.u8(..6) {
                        0 => guard = None,
                        1 => guard = mutex.try_lock().ok().or(guard),
                        _ => guard = locks.step(rng, || mutex.lock()).or(guard),
                    }
                    guard.iter_mut().for_each(|value| **value += 1);
                    trace.note("state", (&mutex, &guard, locks.woken()));
                }
            }

            pub fn semaphore(rng: &mut Rng, trace: &mut Trace) {
                let semaphore = Semaphore::new(rng.usize(..5));
                let mut waits = Waiters(Vec::new());
                let mut held = Vec::new();
                for _ in 0..STEPS {
                    let n = rng.u32(..4);
                    match (rng.u8(..200), rng.choice(0..held.len())) {
                        (0, _) => semaphore.close(),
                        (1..10, _) => semaphore.add_permits(n as usize),
                        (10..60, Some(index)) => drop(held.remove(index)),
                        (60..80, _) => match semaphore.try_acquire_many(n) {
                            Ok(permit) => held.push(permit),
                            Err(error) => trace.note("try", (error.to_string(), error)),
                        },
                        (80..85, _) => {
                            trace.note("forget", semaphore.try_acquire().map(|it| it.forget()));
                        }
                        _ => match waits.step(rng, || semaphore.acquire_many(n)) {
                            Some(Err(error)) => trace.note("acquire", (error.to_string(), error)),
                            permit => held.extend(permit.into_iter().flatten()),
                        },
                    }
                    trace.note("held", Vec::from_iter(held.iter().map(|it| it.num_permits())));
                    let state = (semaphore.available_permits(), semaphore.is_closed());
                    trace.note("state", (state, waits.woken()));
                }
            }

            pub fn notify(rng: &mut Rng, trace: &mut Trace) {
                let notify = Notify::new();
                let mut waits = Waiters(Vec::new());
                for _ in 0..STEPS {
                    match (rng.u8(..20), rng.choice(0..waits.0.len())) {
                        (0, _) => notify.notify_waiters(),
                        (1..5, _) => notify.notify_one(),
                        (5 | 6, _) => waits.0.push(Waiter::new(notify.notified())),
                        (7 | 8, Some(index)) => {
                            trace.note("enable", waits.0[index].future().enable());
                        }
                        _ => trace.note("notified", waits.step(rng, || notify.notified())),
                    }
                    trace.note("woken", waits.woken());
                }
            }

            pub fn mpsc(rng: &mut Rng, trace: &mut Trace) {
                let (sender, receiver) = mpsc::channel(rng.usize(1..4));
                let mut receiver = Some(receiver);
                let mut wakes = Arc::default();
                let mut sends = Waiters(vec![Waiter::new(sender.send(STEPS))]);
                let mut watchers = Waiters(Vec::new());
                for n in 0..STEPS {
                    match (rng.u8(..200), &mut receiver) {
                        (0, _) => receiver = None,
                        (1, Some(receiver)) => {
                            receiver.close();
                            // tokio counts room that a failed sender still holds as a message to
                            // come. We do not, so those leave first.
                            trace.note("failed", sends.woken());
                            for mut send in sends.0.drain(..) {
                                trace.note("send", send.poll().map_err(|error| error.0));
                            }
                        }
                        (2..30, Some(receiver)) => trace.note("try_recv", receiver.try_recv()),
                        (30..60, Some(receiver)) => {
                            trace.note("recv", watch(&mut wakes, |cx| receiver.poll_recv(cx)));
                        }
                        (60..80, _) => {
                            let full = |error| matches!(error, mpsc::error::TrySendError::Full(_));
                            trace.note("try_send", sender.try_send(n).map_err(full));
                        }
                        (80..90, _) => trace.note("closed", watchers.step(rng, || sender.closed())),
                        _ => {
                            let sent = sends.step(rng, || sender.send(n));
                            trace.note("send", sent.map(|sent| sent.map_err(|error| error.0)));
                        }
                    }
                    // Once a receiver has closed its own channel, when to wake it is a free choice.
                    let is_woken = wakes.get() > 0 || sender.is_closed();
                    trace.note("woken", (sends.woken(), watchers.woken(), is_woken));
                    trace.note("sender", (sender.is_closed(), sender.capacity()));
                    trace.note("receiver", receiver.as_ref().map(|it| (it.is_closed(), it.len())));
                }
                drop((sends, watchers));
                let was_closed = sender.is_closed();
                drop(sender);
                if let Some(mut receiver) = receiver {
                    trace.note(
                        "last sender gone",
                        (receiver.is_closed(), wakes.get() > 0 || was_closed),
                    );
                    for _ in 0..4 {
                        trace.note("recv", watch(&mut wakes, |cx| receiver.poll_recv(cx)));
                    }
                    trace.note("try_recv", receiver.try_recv());
                }
            }

            pub fn oneshot(rng: &mut Rng, trace: &mut Trace) {
                let (sender, receiver) = oneshot::channel();
                let (mut sender, mut receiver) = (Some(sender), Some(receiver));
                let (mut sender_wakes, mut receiver_wakes) = Default::default();
                let mut was_closed = false;
                for n in 0..10 {
                    match (rng.u8(..12), &mut sender, &mut receiver) {
                        (0, ..) => sender = None,
                        (1, ..) => receiver = None,
                        (2 | 3, ..) => trace.note("send", sender.take().map(|it| it.send(n))),
                        (4, _, Some(it)) => {
                            it.close();
                            was_closed = true;
                        }
                        (5, _, Some(it)) => trace.note("try_recv", it.try_recv()),
                        (6..9, _, Some(it)) if !it.is_terminated() => {
                            let poll = |cx: &mut Context<'_>| std::pin::Pin::new(it).poll(cx);
                            trace.note("recv", watch(&mut receiver_wakes, poll));
                        }
                        (9.., Some(it), _) => {
                            trace.note("closed", watch(&mut sender_wakes, |cx| it.poll_closed(cx)));
                        }
                        _ => {}
                    }
                    if let Some(it) = &sender {
                        trace.note("sender", (it.is_closed(), sender_wakes.get() > 0));
                    }
                    if let Some(it) = &receiver {
                        let is_woken = receiver_wakes.get() > 0 || was_closed;
                        trace.note("receiver", (it.is_empty(), it.is_terminated(), is_woken));
                    }
                }
            }
        }
    };
}

scripts!(ours, coro_core);
scripts!(oracle, tokio);

type Script = fn(&mut Rng, &mut Trace);

fn assert_same(ours: Script, oracle: Script) {
    for seed in 0..SEEDS {
        let [ours, oracle] = [ours, oracle].map(|script| {
            let mut trace = Trace::default();
            script(&mut Rng::with_seed(seed), &mut trace);
            trace.0
        });
        for (step, expected) in oracle.iter().enumerate() {
            let before = &oracle[step.saturating_sub(12)..step];
            assert_eq!(ours.get(step), Some(expected), "seed {seed}, after {before:#?}");
        }
        assert_eq!(ours.len(), oracle.len(), "seed {seed}");
    }
}

#[test]
fn the_mutex_does_what_tokios_does() {
    assert_same(ours::mutex, oracle::mutex);
}

#[test]
fn the_semaphore_does_what_tokios_does() {
    assert_same(ours::semaphore, oracle::semaphore);
}

#[test]
fn notify_does_what_tokios_does() {
    assert_same(ours::notify, oracle::notify);
}

#[test]
fn mpsc_does_what_tokios_does() {
    assert_same(ours::mpsc, oracle::mpsc);
}

#[test]
fn oneshot_does_what_tokios_does() {
    assert_same(ours::oneshot, oracle::oneshot);
}
