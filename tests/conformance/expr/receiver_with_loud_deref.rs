//! A receiver's own `deref` and `deref_mut` run once for each use, on the right side of a
//! suspension.

use std::ops::{Deref, DerefMut};

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Tank(u32);

impl Tank {
    fn level(&self) -> u32 {
        self.0
    }

    async fn fill(&mut self, litres: u32) -> &u32 {
        self.0 += later(litres).await;
        &self.0
    }
}

struct Metered(Tank);

impl Deref for Metered {
    type Target = Tank;

    fn deref(&self) -> &Tank {
        note("deref", &self.0)
    }
}

impl DerefMut for Metered {
    fn deref_mut(&mut self) -> &mut Tank {
        note("deref_mut", &mut self.0)
    }
}

#[async_fn]
fn refuel() -> u32 {
    let mut tank = Metered(Tank(5));
    let filled = *await_task!(tank.fill(note("litres", 30)));
    let sum = tank.level() + await_task!(later(filled));
    let borrowed: &Tank = &tank;
    yield_now!();
    sum + borrowed.level() + await_task!(later(Metered(Tank(1)))).level()
}

pub fn main() {
    run(refuel());
}
