//! Moves a future from the stack to its task's allocation, with as few copies as it can.
//!
//! A debug build copies a value on the stack for each function or closure that it is passed to, and
//! a future can be most of a thread's stack. So `spawn` and `block_on` put it in an `Option` at
//! once, and pass on a reference to that.

use core::ptr::{self, NonNull};
use std::boxed::Box;

use super::executor::Storage;

/// Takes the future, and gives a leaked box in which only that is initialised.
#[inline]
pub(super) fn allocate<F: IntoFuture, S>(
    future: &mut Option<F>,
) -> NonNull<Storage<F::IntoFuture, S>> {
    let mut storage = Box::<Storage<F::IntoFuture, S>>::new_uninit();
    // SAFETY: the stage is a field of the allocation, and has room for the future.
    unsafe { move_future(future, (&raw mut (*storage.as_mut_ptr()).stage).cast()) };
    NonNull::from(Box::leak(storage)).cast()
}

/// # Safety
///
/// `to` is valid for a write.
#[inline]
unsafe fn move_future<F: IntoFuture>(from: &mut Option<F>, to: *mut F::IntoFuture) {
    match from {
        // SAFETY: `F` is a future, whose `into_future` would only give it back. Writing `None`
        // without a drop makes the copy a move.
        Some(future) if typeid::of::<F>() == typeid::of::<F::IntoFuture>() => unsafe {
            ptr::copy_nonoverlapping(future, to.cast(), 1);
            ptr::write(from, None);
        },
        // SAFETY: the caller's promise is the same.
        _ => unsafe { convert(from, to) },
    }
}

/// This is a function of its own so that its copies take stack only if it is called.
#[inline(never)]
unsafe fn convert<F: IntoFuture>(from: &mut Option<F>, to: *mut F::IntoFuture) {
    let Some(value) = from.take() else { unreachable!("a future is spawned only once") };
    // SAFETY: as for `move_future`.
    unsafe { to.write(value.into_future()) }
}
