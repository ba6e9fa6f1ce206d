//! Seeded sequences of set, cancel, reset and advance, against a list that is simply sorted.

use std::sync::{Arc, Mutex};
use std::task::Wake;

use coro_core::time::{Duration, Instant, Sleep, advance, sleep};

use crate::on_virtual_clock;
use crate::support::*;

struct Report {
    step: u32,
    fired: Arc<Mutex<Vec<u32>>>,
}

impl Wake for Report {
    fn wake(self: Arc<Self>) {
        self.fired.lock().unwrap().push(self.step);
    }
}

struct Waiting {
    step: u32,
    nap: Sleep,
}

#[test]
fn timers_fire_by_deadline_then_in_the_order_set_and_never_early() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        // From every timer within a millisecond to each in a millisecond of its own.
        let unit = Duration::from_micros([1, 100, 10_000][seed as usize % 3]);
        on_virtual_clock(async |_| {
            let fired = Arc::<Mutex<Vec<u32>>>::default();
            let mut waiting = Vec::<Waiting>::new();
            for step in 0..1_000 {
                let delay = unit * random.u32(1..60);
                let chosen = random.choice(0..waiting.len());
                match (random.u32(0..10), chosen) {
                    (0, _) => {
                        advance(unit * random.u32(0..8)).await;
                        let now = Instant::now();
                        let mut due: Vec<_> =
                            waiting.extract_if(.., |timer| timer.nap.deadline() <= now).collect();
                        due.sort_by_key(|timer| timer.nap.deadline());
                        let seen = std::mem::take(&mut *fired.lock().unwrap());
                        let expected: Vec<_> = due.iter().map(|timer| timer.step).collect();
                        assert_eq!(seen, expected, "seed {seed}");
                    }
                    (1..=3, Some(index)) => drop(waiting.remove(index)),
                    (4, Some(index)) => {
                        let mut timer = waiting.remove(index);
                        timer.nap.reset(Instant::now() + delay);
                        waiting.push(timer);
                    }
                    _ => {
                        let waker = Arc::new(Report { step, fired: fired.clone() }).into();
                        let mut nap = sleep(delay);
                        assert!(poll_with(&mut nap, &waker).is_pending());
                        waiting.push(Waiting { step, nap });
                    }
                }
            }
        });
    }
}
