//! Why a state keeps a local.

use std::fmt;

use crate::ir::{Access, Context, LocalId, Origin, TypeHint};
use crate::p7_storage::Storage;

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
    /// Its last use borrows it or moves it, as a method's receiver may. If it moves, nothing is kept.
    BorrowedOrMoved,
    /// It is an enum, and a pattern may have moved out of one of its variants.
    TakenApart,
    /// It may have a destructor, which must run where its scope ends.
    Destructor,
    /// It is not needed again, but a local lasts as long as its scope.
    InScope,
}

impl Why {
    pub(super) fn of(local: LocalId, arm: usize, storage: &Storage, cx: &Context) -> Self {
        let is_borrowed = storage.uses.iter().any(|used| {
            used.mention.local == local
                && used.lent_to.is_none()
                && matches!(used.access, Access::Borrow | Access::BorrowMut | Access::Receiver)
        });
        let hint = cx[local].hint;
        match cx[local].origin {
            _ if arm == 0 => Self::Argument,
            Origin::Child => Self::Child,
            Origin::Iterator => Self::Iterator,
            Origin::Temporary | Origin::Remainder => Self::Temporary,
            Origin::Operand | Origin::Output => Self::Operand,
            _ if storage.entries[arm].live.contains(&local) => Self::Read,
            _ if hint.is_reference() => Self::InScope,
            _ if is_borrowed && storage.is_slot(local) => Self::Borrowed,
            _ if matches!(hint, TypeHint::Scalar | TypeHint::LikeScalar) => Self::InScope,
            _ => Self::Destructor,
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
            Self::BorrowedOrMoved => "may still be borrowed, unless its last use took it by value",
            Self::TakenApart => {
                "a pattern took parts of it, and all its bytes stay unless it is `Copy`"
            }
            Self::Destructor => "may have a destructor to run",
            Self::InScope => "still in scope",
        })
    }
}
