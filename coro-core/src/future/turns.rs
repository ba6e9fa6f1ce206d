//! The order in which the futures of a list are polled.

/// Each index below `count` once, starting at `first`.
pub(super) fn in_turn(first: usize, count: usize) -> impl Iterator<Item = usize> {
    (first..count).chain(0..first)
}

/// An index below `count`, which is not zero. The sequence looks random, and is the same in each run.
pub(super) fn any_below(count: usize) -> usize {
    // The high bits of a linear congruential generator. A counter would fall into step with a loop.
    let next = seed::get().wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    seed::set(next);
    (next >> 16) as usize % count
}

/// Starts the sequence again, so that a run on the virtual clock does not depend on earlier ones.
#[cfg(feature = "std")]
pub(crate) fn restart() {
    seed::set(0);
}

#[cfg(feature = "std")]
mod seed {
    std::thread_local!(static SEED: core::cell::Cell<u32> = const { core::cell::Cell::new(0) });

    pub(super) fn get() -> u32 {
        SEED.get()
    }

    pub(super) fn set(seed: u32) {
        SEED.set(seed);
    }
}

#[cfg(not(feature = "std"))]
mod seed {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

    static SEED: AtomicU32 = AtomicU32::new(0);

    pub(super) fn get() -> u32 {
        SEED.load(Relaxed)
    }

    pub(super) fn set(seed: u32) {
        SEED.store(seed, Relaxed);
    }
}
