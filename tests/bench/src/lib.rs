//! What the programs in `bin/` share. Each measures one contender once, and prints one number.

pub mod harness;

use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::Parser;
use cpu_time::ProcessTime;

/// A sample repeats its work until this much time has passed.
const SAMPLE_TIME: Duration = Duration::from_millis(80);

/// What a program prints in place of a number when the kernel will not run a contender.
pub const REFUSED: &str = "refused";

/// Takes one sample.
#[derive(Parser, Debug)]
pub struct Sample {
    pub work: String,
    pub contender: String,
    /// How many resumes, items, tasks, round trips or connections.
    pub size: u64,
}

impl Sample {
    pub fn from_arguments() -> Self {
        Self::parse()
    }

    pub fn unknown(&self) -> ! {
        panic!("there is no such sample: {self:?}")
    }

    /// Prints the nanoseconds an operation. `work` returns how many it has done and checked.
    pub fn time(&self, clock: Clock, mut work: impl FnMut(u64) -> u64) {
        let warming = Instant::now();
        work(black_box(self.size));
        let repeats = SAMPLE_TIME.div_duration_f64(warming.elapsed()).ceil() as u32;
        let (cpu, wall) = (ProcessTime::now(), Instant::now());
        let operations: u64 = (0..repeats).map(|_| work(black_box(self.size))).sum();
        let spent = match clock {
            Clock::Cpu => cpu.elapsed(),
            Clock::Wall => wall.elapsed(),
        };
        println!("{}", spent.as_nanos() as f64 / operations as f64);
    }
}

pub enum Clock {
    /// User and system time of the whole process.
    Cpu,
    Wall,
}

/// `0 + 1 + ... + (count - 1)`, which most bodies have to arrive at.
pub fn sum_below(count: u64) -> u64 {
    (0..count).sum()
}

/// The oracle's `yield_now!()` awaits `crate::support::later(())`.
pub mod support {
    use std::pin::Pin;
    use std::task::{Context, Poll};

    /// A yield that can be inlined, as ours is. A library's would cost the peers a call.
    pub struct Yield {
        has_yielded: bool,
    }

    #[inline]
    pub fn later((): ()) -> Yield {
        Yield { has_yielded: false }
    }

    impl Future for Yield {
        type Output = ();

        #[inline]
        fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
            if std::mem::replace(&mut self.has_yielded, true) {
                return Poll::Ready(());
            }
            cx.waker().wake_by_ref();
            Poll::Pending
        }
    }
}
