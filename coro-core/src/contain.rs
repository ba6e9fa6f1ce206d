//! Stops a panic that has nowhere to go.

use core::any::Any;
use std::boxed::Box;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A payload's destructor can panic too, and so on without end. After this many, one is leaked.
const MOST_PAYLOADS: usize = 8;

/// Runs clean-up or a waker, whose panic has no handle to go to. The hook has still reported it.
#[inline]
pub(crate) fn contain_panic(clean_up: impl FnOnce()) {
    if let Err(payload) = catch_unwind(AssertUnwindSafe(clean_up)) {
        discard(payload);
    }
}

#[cold]
fn discard(mut payload: Box<dyn Any + Send>) {
    for _ in 0..MOST_PAYLOADS {
        match catch_unwind(AssertUnwindSafe(|| drop(payload))) {
            Ok(()) => return,
            Err(next) => payload = next,
        }
    }
    core::mem::forget(payload);
}
