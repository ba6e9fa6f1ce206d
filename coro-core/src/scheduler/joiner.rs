//! The waker of whoever awaits a task, in one word where a `Waker` takes two.
//!
//! It is nearly always another task's, whose vtable is known. Any other kind goes in a box.
//!
//! Invariant, *tag-names-owner*: the word is null, or a task's waker's data, or a `Box<Waker>` with
//! [`BOXED`] set. The slot owns that waker.

use core::cell::Cell;
use core::ptr;
use core::task::Waker;
use std::boxed::Box;

use super::waker::VTABLE;

/// Alignment leaves this bit clear in both kinds of pointer.
const BOXED: usize = 1;

/// Has no destructor: the task's handle empties it.
#[derive(Default)]
pub(super) struct Joiner(Cell<*const ()>);

impl Joiner {
    #[inline]
    pub(super) fn set(&self, waker: &Waker) {
        if self.will_wake(waker) {
            return;
        }
        let waker = waker.clone();
        let word = if ptr::eq(waker.vtable(), &VTABLE) {
            core::mem::ManuallyDrop::new(waker).data()
        } else {
            Box::into_raw(Box::new(waker)).cast_const().map_addr(|address| address | BOXED).cast()
        };
        drop(self.replace(word));
    }

    #[inline]
    pub(super) fn take(&self) -> Option<Waker> {
        self.replace(ptr::null())
    }

    #[inline]
    fn will_wake(&self, waker: &Waker) -> bool {
        match boxed(self.0.get()) {
            // SAFETY: tag-names-owner.
            Some(stored) => unsafe { &*stored }.will_wake(waker),
            None => self.0.get() == waker.data() && ptr::eq(waker.vtable(), &VTABLE),
        }
    }

    #[inline]
    fn replace(&self, word: *const ()) -> Option<Waker> {
        let old = self.0.replace(word);
        // SAFETY: tag-names-owner, and the slot has just given the waker up.
        (!old.is_null()).then(|| unsafe {
            match boxed(old) {
                Some(stored) => *Box::from_raw(stored),
                None => Waker::new(old, &VTABLE),
            }
        })
    }
}

#[inline]
fn boxed(word: *const ()) -> Option<*mut Waker> {
    (word.addr() & BOXED != 0).then(|| word.map_addr(|address| address & !BOXED).cast_mut().cast())
}
