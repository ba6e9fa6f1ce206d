//! What the code that `#[async_fn]` generates calls.
//!
//! Read it beside an expansion. It is public because expansions live in your crate, and it is
//! not meant to be called by hand.
//!
//! A method that safety rests on takes `self`, or is called as `(&value).method()`. Otherwise method lookup
//! would prefer a trait of the user's that has a method of that name for every type.
//!
//! | File | Job |
//! | --- | --- |
//! | `point.rs` | [`States`] and [`ResumePoint`]: which state a machine is in |
//! | `protocol.rs` | [`Protocol`]: whether it is a future, a generator or a stream |
//! | `by_value.rs` | [`ByValue`]: a machine whose variants hold its locals |
//! | `child.rs` | [`Child`]: a future that such a machine awaits |
//! | `fork.rs` | Cloning its state, field by field |
//! | `saved.rs` | Saving and restoring it, under the feature `serde` |
//! | `codec.rs` | How each of its fields is saved |
//! | `if_serde.rs` | Tells an expansion whether that feature is on |
//! | `debug.rs` | Printing a state with its locals |
//! | `inspected.rs` | Showing it to dumps and recordings, under the feature `inspect` |
//! | `in_place.rs` | [`InPlace`]: a machine whose locals stay where they are |
//! | `builder.rs` | [`Machine`]: puts one together |
//! | `slot.rs` | [`Slot`]: a local's address and drop flag |
//! | `layout.rs` | How slots lie beside and over each other |
//! | `method.rs` | Lets rustc decide whether a call consumes its receiver |
//! | `part.rs` | Moving a part out of a slot |
//! | `remainder.rs` | Dropping what is left of it then |
//! | `lend.rs` | Lets a closure borrow from a slot |
//! | `capture.rs` | What a `move` closure takes of one |
//! | `twin.rs` | What the lowered twin calls, where the machine uses a slot |
//! | `output.rs` | What a step returns, so that `?` works in it |
//! | `deferred.rs` | What goes around a machine under `#[tracing::instrument]` |
//! | `route.rs` | [`Route`]: proves that reaching a place runs no code of the user's |
//! | `checks.rs` | Turns a wrong guess of the macro into a compile error |
//! | `refused.rs` | Stands in for a function that the macro has refused |
//! | `sugar.rs` | `+=` and `assert_eq!`, taken apart |

mod builder;
mod by_value;
mod capture;
mod checks;
mod child;
#[cfg(feature = "serde")]
mod codec;
mod debug;
mod deferred;
mod fork;
mod frame;
mod if_serde;
mod in_place;
#[cfg(feature = "inspect")]
mod inspected;
mod layout;
mod lend;
mod method;
mod output;
mod part;
mod point;
mod protocol;
mod refused;
mod remainder;
mod route;
#[cfg(feature = "serde")]
mod saved;
mod slot;
mod sugar;
mod twin;

pub use builder::*;
pub use by_value::*;
pub use capture::*;
pub use checks::*;
pub use child::*;
#[cfg(feature = "serde")]
pub use codec::*;
pub use debug::*;
pub use deferred::*;
pub use fork::*;
pub use frame::*;
pub use in_place::*;
#[cfg(feature = "inspect")]
pub use inspected::*;
pub use layout::*;
pub use lend::*;
pub use method::*;
pub use output::*;
pub use part::*;
pub use point::*;
pub use protocol::*;
pub use refused::*;
pub use remainder::*;
pub use route::*;
#[cfg(feature = "serde")]
pub use saved::*;
pub use slot::*;
pub use sugar::*;
pub use twin::*;

pub use crate::__give as give;
pub use crate::__if_serde as if_serde;
pub use crate::__lend as lend;
pub use crate::__view as view;
pub use crate::attribute::lower_in_edition;
pub use crate::future::parts::*;
pub use crate::generator::Generator;
#[cfg(feature = "inspect")]
pub use crate::inspect::{
    branch::{CombinatorCall, WrittenArgument},
    visitor::Visitor,
    walk::Walk,
    watch::next_child,
};
pub use crate::spin::{spin, spin_once};
pub use Next::{Goto, Resume};
pub use Stepped::{Pending, Ready};
pub use core::hint::cold_path;
pub use core::mem::forget;
pub use core::pin::Pin;
pub use core::task::Poll;
// A module may give these names another meaning, so an expansion imports them too.
pub use core::prelude::rust_2024::{IntoIterator, Iterator, None, Some};
