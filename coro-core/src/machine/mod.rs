//! What the code that `#[async_fn]` generates calls.
//!
//! Read it beside an expansion. It is public because expansions live in your crate, and it is
//! not meant to be called by hand.
//!
//! | File | Job |
//! | --- | --- |
//! | `future.rs` | [`Machine`]: a state enum and a step function, as a `Future` |
//! | `child.rs` | [`Child`]: an awaited future, polled where it lies |
//! | `slot.rs` | [`Slot`] and [`Pinned`]: a fixed address for a borrowed local |
//! | `frame.rs` | [`SlottedMachine`]: a machine that points into itself |
//! | `point.rs` | [`ResumePoint`]: which state a machine is in |
//! | `fork.rs` | Cloning a state, field by field |
//! | `method.rs` | [`Method`]: lets rustc decide whether a call consumes its receiver |
//! | `pointers.rs` | [`Route`]: proves that reaching a place runs no code of the user's |
//! | `checks.rs` | Turns a wrong guess of the macro into a compile error |
//! | `sugar.rs` | `?`, `+=` and `assert_eq!`, taken apart |

mod checks;
mod child;
mod fork;
mod frame;
mod future;
mod method;
mod point;
mod pointers;
mod slot;
mod sugar;

pub use checks::*;
pub use child::*;
pub use fork::*;
pub use frame::*;
pub use future::*;
pub use method::*;
pub use point::{Resumable, ResumePoint};
pub use pointers::*;
pub use slot::*;
pub use sugar::*;

#[cfg(feature = "inspect")]
pub use crate::inspect::watch::{Show, Snapshot, Watch, beside, readable};
pub use Next::{Goto, Resume};
pub use core::mem::ManuallyDrop;
pub use core::task::Poll;
// A module may give these names another meaning, so an expansion imports them too.
#[doc(hidden)]
pub use core::prelude::rust_2024::{Err, IntoIterator, Iterator, None, Ok, Some, drop};
