//! Permits that are held.

use core::ops::Deref;
use std::rc::Rc;

use super::Semaphore;

/// Permits that borrow their [`Semaphore`].
pub type SemaphorePermit<'a> = Permit<&'a Semaphore>;
/// Permits that keep their [`Semaphore`] alive.
pub type OwnedSemaphorePermit = Permit<Rc<Semaphore>>;

/// Permits of the [`Semaphore`] that `S` points to. Dropping it gives them back.
#[derive(Debug)]
#[must_use = "the permits go back as soon as this is dropped"]
pub struct Permit<S: Deref<Target = Semaphore>> {
    pub(super) semaphore: S,
    pub(super) permits: u32,
}

impl<S: Deref<Target = Semaphore>> Permit<S> {
    /// Uses the permits up: they do not go back to the semaphore.
    pub fn forget(mut self) {
        self.permits = 0;
    }

    /// How many permits it holds.
    pub fn num_permits(&self) -> usize {
        self.permits as usize
    }
}

impl<S: Deref<Target = Semaphore>> Drop for Permit<S> {
    #[inline]
    fn drop(&mut self) {
        if self.permits > 0 {
            self.semaphore.add_permits(self.num_permits());
        }
    }
}
