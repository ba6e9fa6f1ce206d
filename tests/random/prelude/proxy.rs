//! A pointer whose every dereference shows in the log, and may be the call that panics.

use std::ops::{Deref, DerefMut};

use crate::world::called;

pub struct Proxy<T>(T);

pub fn proxy<T>(target: T) -> Proxy<T> {
    Proxy(target)
}

/// Gives a reference that is no place, but that a caller can still coerce through `deref`.
pub fn relay<T>(proxy: &Proxy<T>) -> &Proxy<T> {
    called(format_args!("relay"));
    proxy
}

impl<T> Deref for Proxy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        called(format_args!("deref"));
        &self.0
    }
}

impl<T> DerefMut for Proxy<T> {
    fn deref_mut(&mut self) -> &mut T {
        called(format_args!("deref_mut"));
        &mut self.0
    }
}
