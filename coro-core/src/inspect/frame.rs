//! What a machine says of itself as it suspends.

use std::string::String;
use std::vec::Vec;

use super::TaskId;
use crate::ResumePoint;

/// One suspended call of an [`#[async_fn]`](crate::async_fn).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    /// Set if that future is one of our combinators, or polls one.
    pub branches: Option<Branches>,
    /// The innermost of its parent's branches that this call is in.
    pub branch: Option<BranchId>,
}

/// The unfinished futures of a `select!`, `join!`, `try_join!`, `join_all`, `try_join_all`, `race`
/// or `timeout`. One that has not been polled is left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Branches {
    /// Which of those it is.
    pub combinator: &'static str,
    /// The first 64 at most, as they are written.
    pub listed: Vec<Branch>,
    /// How many more there are.
    pub more: usize,
}

/// One of the [`Branches`]. The machines in it are among its frame's `children`, and have its `id`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Branch {
    /// It stays the same while the branch waits.
    pub id: BranchId,
    /// As it is written. A function's argument has that only if a machine awaits the call directly.
    pub source: Option<String>,
    /// The type of its future.
    pub awaits: &'static str,
    /// The tasks that it waits for. They are among its frame's `joins` too.
    pub joins: Joins,
    /// Set if its future is a combinator too.
    pub branches: Option<Branches>,
}

/// A branch's number, which no other in the process has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BranchId(pub u64);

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
    /// Its `Debug` text, cut off after 200 bytes. `None` if its type has no `Debug`, if it may
    /// be mutably borrowed, moved or dangling, or if its machine is behind a foreign future.
    pub value: Option<String>,
}
