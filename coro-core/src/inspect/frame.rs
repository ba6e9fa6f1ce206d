//! What a machine says of itself as it suspends.

use std::string::String;
use std::vec::Vec;

use super::TaskId;
use crate::ResumePoint;

/// One suspended call of an [`#[async_fn]`](crate::async_fn).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Where it waits.
    pub point: ResumePoint,
    /// The locals that it keeps, oldest first.
    pub locals: Vec<Local>,
    /// The type of the future that it awaits. `None` at a `yield_now!()`.
    pub awaits: Option<&'static str>,
    /// The machines that suspended when that future was last polled. With none, it is a leaf.
    pub children: Vec<Frame>,
    /// The tasks that that future waits for, other than through `children`.
    pub joins: Joins,
}

/// The tasks whose [`JoinHandle`](crate::JoinHandle)s a future has polled and is waiting on. Tasks
/// of other schedulers are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Joins {
    /// The oldest 64 at most.
    pub tasks: Vec<TaskId>,
    /// How many more there are.
    pub more: usize,
}

/// A local, as it was when its function suspended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Local {
    /// As in the source. The iterator of a `for` loop is `iter`.
    pub name: &'static str,
    /// As [`core::any::type_name`] gives it.
    pub type_name: &'static str,
    /// Its `Debug` text, cut off after 200 bytes. `None` if its type has no `Debug`, or if it may
    /// be mutably borrowed, moved or dangling.
    pub value: Option<String>,
}
