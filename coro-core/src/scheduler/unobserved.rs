//! The hooks of `observer.rs` without the feature `inspect`: they store nothing and add nothing.

use core::task::Poll;

use super::home::{Home, StandIn};
use super::task::{Polled, Task};
use super::waker::TaskRef;

#[derive(Default)]
pub(super) struct Notes {}

#[derive(Default)]
pub(super) struct Observer {}

impl Observer {
    #[inline(always)]
    pub(super) fn queued(&self, _: &Task) {}
}

#[inline(always)]
#[expect(clippy::extra_unused_type_parameters, reason = "the feature names the task after it")]
pub(super) fn spawn<F>(home: &Home, task: Task, place: impl FnOnce(&Home, Task)) {
    place(home, task);
}

#[inline(always)]
pub(super) fn poll(_: &Home, task: Task) -> Polled {
    task.poll()
}

#[inline(always)]
pub(super) fn suspended(_: &Home) {}

#[inline(always)]
pub(super) fn woken(_: &Home, _: &TaskRef) {}

#[inline(always)]
pub(super) fn cancel(_: &Home, task: Task) {
    task.cancel();
}

#[inline(always)]
pub(super) fn poll_for<T>(_: &StandIn<'_>, poll: impl FnOnce() -> Poll<T>) -> Poll<T> {
    poll()
}

#[inline(always)]
pub(super) fn left(_: &StandIn<'_>) {}

#[inline(always)]
pub(super) fn close(_: &Home) {}
