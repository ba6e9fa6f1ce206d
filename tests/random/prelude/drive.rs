//! Makes a future of a machine of any form, so that all go through the same scenarios.

use std::fmt::Debug;
use std::hint::black_box;
use std::pin::Pin;
use std::task::{Context, Poll};

use crate::explore::Task;
use crate::values::Loud;
use crate::world::{self, log};

/// Each poll is one `step`. The machine passes through `between` before each.
pub fn drive<'a, M: 'a, T: 'a>(
    machine: M,
    between: fn(Pin<Box<M>>) -> Pin<Box<M>>,
    step: fn(Pin<&mut M>, &mut Context<'_>) -> Poll<T>,
) -> Task<'a, T> {
    let mut slot = Some(Box::pin(machine));
    Box::pin(std::future::poll_fn(move |cx| {
        let machine = between(slot.take().expect("`between` has not panicked"));
        step(slot.insert(machine).as_mut(), cx)
    }))
}

/// Native has no text to compare it with, but a sanitizer sees what printing reads.
pub fn use_debug<M: Debug>(machine: Pin<Box<M>>) -> Pin<Box<M>> {
    black_box(format!("{machine:?}"));
    machine
}

/// Moves it to another address.
pub fn use_unpin<M: Unpin>(machine: Pin<Box<M>>) -> Pin<Box<M>> {
    let old = Pin::into_inner(machine);
    Box::pin(*old)
}

/// What a body may yield.
pub trait Item {
    fn receive(self);
}

macro_rules! logged_items {
    ($($ty:ty),*) => {
        $(impl Item for $ty {
            fn receive(self) {
                log(format_args!("yielded {self:?}"));
            }
        })*
    };
}

logged_items!(u32, Loud, &Loud);

/// It is called after the machine has been dropped, which shows whether it points into the machine.
impl Item for Box<dyn Fn() -> u32> {
    fn receive(self) {
        log(format_args!("yielded a closure"));
        world::with(|world| world.jobs.push(self));
    }
}

pub fn yielded<T>(item: impl Item) -> Poll<T> {
    item.receive();
    Poll::Pending
}

/// The step of an iterator or a stream.
pub fn next(item: Poll<Option<impl Item>>) -> Poll<()> {
    std::task::ready!(item).map_or(Poll::Ready(()), yielded)
}
