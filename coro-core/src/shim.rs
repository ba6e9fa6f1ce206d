//! What the wake protocol is made of: std's types, or under `--cfg loom` those of the model checker,
//! which runs the same code through every order in which threads could take their steps.

#[cfg(loom)]
pub(crate) use modelled::*;
#[cfg(not(loom))]
pub(crate) use real::*;

#[cfg(not(loom))]
mod real {
    pub(crate) use core::cell::Cell;
    pub(crate) use std::sync::{Arc, Condvar, Mutex, atomic};
    pub(crate) use std::thread_local;

    pub(crate) use crate::driver::lock;

    /// Stands for a task's memory, so that loom can see a use that races with freeing it.
    #[derive(Default)]
    pub(crate) struct Tripwire {}

    impl Tripwire {
        #[inline(always)]
        pub(crate) fn note_use(&self) {}

        #[inline(always)]
        pub(crate) fn note_free(&self) {}
    }
}

#[cfg(loom)]
mod modelled {
    pub(crate) use loom::cell::Cell;
    pub(crate) use loom::sync::{Arc, Condvar, Mutex, atomic};

    /// loom's macro takes no `const` block.
    macro_rules! plain_thread_local {
        ($(#[$meta:meta])* static $name:ident: $type:ty = const $start:block;) => {
            loom::thread_local!(static $name: $type = $start);
        };
    }
    pub(crate) use plain_thread_local as thread_local;

    pub(crate) fn lock<T>(mutex: &Mutex<T>) -> loom::sync::MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }

    /// loom reports a leak if the `Track` is never taken.
    pub(crate) struct Tripwire {
        is_freed: Cell<bool>,
        allocation: core::cell::Cell<Option<loom::alloc::Track<()>>>,
    }

    impl Default for Tripwire {
        fn default() -> Self {
            let allocation = Some(loom::alloc::Track::new(())).into();
            Self { is_freed: Cell::new(false), allocation }
        }
    }

    impl Tripwire {
        pub(crate) fn note_use(&self) {
            assert!(!self.is_freed.get(), "a task was used after it was freed");
        }

        pub(crate) fn note_free(&self) {
            self.is_freed.set(true);
            self.allocation.take();
        }
    }
}
