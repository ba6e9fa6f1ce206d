//! Why a state keeps a local, and why in a slot.

use std::fmt;

use crate::flow::Status;
use crate::tree::{Local, Origin};

/// Why a state holds a local.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// It is an argument, and the body has not begun.
    Argument,
    /// It is the awaited future.
    Child,
    /// It is the iterator of a `for` loop.
    Iterator,
    /// It is a part of an expression that is half evaluated.
    Operand,
    /// It is a temporary whose statement or block has not ended.
    Temporary,
    /// It is read again.
    Read,
    /// Something may still point at it.
    Borrowed,
    /// It may have a destructor, which must run where its scope ends.
    Destructor,
    /// It is assigned later.
    Assigned,
}

impl Why {
    /// `status` is `None` at the start.
    pub(crate) fn of(local: &Local, status: Option<Status>) -> Self {
        let Some(status) = status else { return Self::Argument };
        match local.origin {
            Origin::Child => Self::Child,
            Origin::Iterator => Self::Iterator,
            Origin::Temporary => Self::Temporary,
            Origin::Operand | Origin::Late if status.live => Self::Operand,
            _ if status.live => Self::Read,
            _ if status.borrowed => Self::Borrowed,
            _ if status.full && local.shape.may_need_drop() => Self::Destructor,
            _ => Self::Assigned,
        }
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Argument => "an argument",
            Self::Child => "the awaited future",
            Self::Iterator => "the loop's iterator",
            Self::Operand => "evaluated already, and used later",
            Self::Temporary => "a temporary that is still alive",
            Self::Read => "read later",
            Self::Borrowed => "may still be borrowed",
            Self::Destructor => "may have a destructor to run",
            Self::Assigned => "assigned later",
        })
    }
}

/// Why a local lives at a fixed address, outside the enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotReason {
    /// Something may point at it, or through it.
    Borrowed,
    /// Whether it has a value is known only when the function runs.
    MayBeMoved,
    /// It would be slow to move at each resume.
    Large,
    /// It may hold a borrow that has ended, and Rust does not let such a value move.
    MayDangle,
}

impl SlotReason {
    /// `None` if a plain field will do.
    pub(crate) fn of(local: &Local, status: Status) -> Option<Self> {
        let may_be_missing = status.empty && (local.origin != Origin::Late || !status.live);
        match () {
            () if status.borrowed => Some(Self::Borrowed),
            () if !status.is_kept(local) => None,
            () if status.reborrowed => Some(Self::Borrowed),
            () if may_be_missing => Some(Self::MayBeMoved),
            () => local.large.then_some(Self::Large),
        }
    }
}

impl fmt::Display for SlotReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Borrowed => "may be borrowed across a suspension",
            Self::MayBeMoved => "may have been moved, or not yet assigned",
            Self::Large => "is too large to move at each resume",
            Self::MayDangle => "may hold a borrow of another local",
        })
    }
}
