//! What the wake protocol is made of: std's types, or under `--cfg loom` those of the model checker,
//! which runs the same code through every order in which threads could take their steps.

/// loom's macro takes no `const` block.
#[cfg(loom)]
macro_rules! plain_thread_local {
    (static $name:ident: $type:ty = const $start:block;) => {
        loom::thread_local!(static $name: $type = $start);
    };
}

#[cfg(not(loom))]
pub(crate) use {
    crate::driver::lock,
    std::sync::{Arc, Condvar, Mutex, atomic},
    std::thread_local,
};
#[cfg(loom)]
pub(crate) use {
    loom::sync::{Arc, Condvar, Mutex, atomic},
    plain_thread_local as thread_local,
};

#[cfg(loom)]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> loom::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap()
}
