//! The contexts of a step. Each step has new ones, at new addresses.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::ptr;
use std::thread::LocalKey;

use crate::values::{Loud, fixed};
use crate::world::{self, called, log};

#[derive(Debug)]
pub struct Link {
    pub total: u32,
    pub item: ManuallyDrop<Loud>,
}

impl Link {
    pub fn send(&mut self, n: u32) -> u32 {
        called(format_args!("send {n} on {self:?}"));
        self.total += n % 100;
        self.total
    }
}

#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub code: u32,
    pub bytes: &'a [u8],
}

struct Contexts {
    link: Link,
    code: u32,
    bytes: Vec<u8>,
}

impl Contexts {
    fn new() -> Box<Self> {
        let code = world::next_serial();
        let link = Link { total: code * 2, item: ManuallyDrop::new(fixed(200 + code)) };
        Box::new(Self { link, code, bytes: vec![code as u8; 1 + code as usize % 2] })
    }

    fn lend<T>(&mut self, step: impl FnOnce((&mut Link, Event<'_>)) -> T) -> T {
        let result = step((&mut self.link, Event { code: self.code, bytes: &self.bytes }));
        log(format_args!("{:?}", self.link));
        result
    }
}

/// For the macro. The contexts are freed after the step, so a sanitizer sees a borrow that was kept.
pub fn lend<T>(step: impl FnOnce((&mut Link, Event<'_>)) -> T) -> T {
    Contexts::new().lend(step)
}

/// For native. The contexts are leaked, since nothing stops a native body from keeping a borrow.
pub fn point_at_new<T>(step: impl FnOnce() -> T) -> T {
    Box::leak(Contexts::new()).lend(|(link, event)| {
        CURRENT_LINK.set(link);
        CURRENT_EVENT.set(Box::into_raw(Box::new(event)).cast());
        step()
    })
}

thread_local! {
    static CURRENT_LINK: Cell<*mut Link> = const { Cell::new(ptr::null_mut()) };
    static CURRENT_EVENT: Cell<*mut Event<'static>> = const { Cell::new(ptr::null_mut()) };
}

/// What a native body has in place of a context. It leads to that of the current step.
pub struct Current<T: 'static>(&'static LocalKey<Cell<*mut T>>);

pub const LINK: Current<Link> = Current(&CURRENT_LINK);
pub const EVENT: Current<Event<'static>> = Current(&CURRENT_EVENT);

impl<T> Copy for Current<T> {}

impl<T> Clone for Current<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Deref for Current<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: a body runs only inside `point_at_new`, whose contexts are never freed. Only one copy
        // of a handle is in use at a time, since a parent is suspended while its child runs.
        unsafe { &*self.0.get() }
    }
}

impl<T> DerefMut for Current<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`.
        unsafe { &mut *self.0.get() }
    }
}
