//! What the code that `#[async_fn]` generates calls.
//!
//! Read it beside an expansion. It is public because expansions live in your crate, and it is not
//! meant to be called by hand. `docs/expansion.md` has a line for each name that a reader meets,
//! and `docs/inference.md` explains the tricks that ask rustc about types.
//!
//! A method that safety rests on takes `self`, or is called as `(&value).method()`. Otherwise
//! method lookup would prefer a trait of the user's that has a method of that name for every type.
//!
//! | Module | Job |
//! | --- | --- |
//! | `by_value` | [`ByValue`]: a machine whose variants hold its locals |
//! | `in_place` | [`InPlace`]: a machine whose locals stay where they are |
//! | `proofs` | Calls that do nothing, and turn a wrong guess of the macro into a compile error |
//! | `builder` | [`Machine`]: puts a machine together |
//! | `point` | [`States`] and [`ResumePoint`]: which state a machine is in |
//! | `protocol` | [`Protocol`]: whether it is a future, a generator or a stream |
//! | `context` | [`Lending`]: the protocol of a function with `#[context]` parameters |
//! | `output` | What a step returns, so that `?` works in it |
//! | `sugar` | `+=`, `<` and `assert_eq!`, taken apart |
//! | `debug` | Printing a state with its locals |
//! | `inspected` | Showing a state to dumps and recordings, under the feature `inspect` |
//! | `deferred` | What goes around a machine under `#[tracing::instrument]` |
//! | `refused` | Stands in for a function that the macro has refused |

mod builder;
mod by_value;
mod context;
mod debug;
mod deferred;
mod in_place;
#[cfg(feature = "inspect")]
mod inspected;
mod output;
mod point;
mod proofs;
mod protocol;
mod refused;
mod sugar;

pub use builder::{Direct, Machine, Shown, Wrapping, poll_fn, try_poll_fn};
pub use by_value::child::Child;
#[cfg(feature = "serde")]
pub use by_value::codec::{
    Codec, IsOwned, NotBorrowed, SavableChild, SavableLocal, child_codec, local_codec,
};
pub use by_value::fork::{ClonableChild, ClonableLocal, clone_child, clone_local};
#[cfg(feature = "serde")]
pub use by_value::saved::{SavableStates, SavedBy};
pub use by_value::{ByValue, Next, drop, take};
pub use context::{
    ContextRef, ContextType, CopiedContext, GivenContext, IntoChild, Lending, WithContext,
    copied_context, given_context, into_child, lasting, lent_by, per_step,
};
pub use debug::{Fields, Show, ShowsState, beside, readable, readable_child};
pub use deferred::{Stage, deferred};
pub use in_place::boxed::Boxed;
pub use in_place::capture::{
    Behind, CapturedWhole, CapturesFields, CopiedField, FieldList, Observable, OwnFields, Pointer,
    StartThisClosureWithALetThatNamesTheWholeLocal, and_field, captured_whole, copied_field,
};
pub use in_place::frame::{DeclareWhatIsBorrowedWithLetBeforeASuspension, EndScope, Frame, Layout};
pub use in_place::layout::{
    And, Arguments, EndOnDrop, Locals, Or, Scope, Slots, Union, end, within,
};
pub use in_place::lend::{
    Anchor, CopiedByClosure, Exclusive, Gives, Lend, Offered, Own, exclusive,
};
pub use in_place::method::{
    Answer, Call, Captures, FieldProbe, Lent, Method, Moved, No, Temporary, Verdict, Yes, if_moved,
    if_moved_with,
};
pub use in_place::opaque::{
    NameThisTypeIfItsFunctionCallsItself, Opaque, OpaqueItems, OpaqueResult, SameTypes,
};
pub use in_place::part::{
    Alias, Leftover, MayBeMade, Part, PointerTo, read_binding, slot_of, take_part,
};
pub use in_place::slot::{DropFlag, Slot, WriteThisTypeAsAReference};
pub use in_place::stack_copy::{
    AddMoveToThisClosureThatTakesAField, ByValueUse, CopyGuard, LeavesLocalInPlace, MaybeStackCopy,
    MovesParts, NoStackCopy, Parts, Refill, StackCopy, keep_in_sync, moved_parts, read_part,
    synced, value_of,
};
pub use in_place::{InPlace, InPlaceStates, Steps};
#[cfg(feature = "inspect")]
pub use inspected::Describing;
use output::Stepped;
pub use output::{
    Fallible, Never, PollOrWriteTheReturnOutsideItsMacro, Returns, StepOutput, TransposeOf,
    WriteTheReturnOutsideItsMacro, seal, transpose,
};
pub use point::{Resumable, ResumePoint, States, polled_after_end};
pub use proofs::advice::{
    BorrowsField, BorrowsLocal, MoveOrBorrowItWithLetInABlockAroundTheMacro, MovesNothing,
    NotConsumed, OnlyReads, Owned, ReadByMacro, UnitIfUnknown, moves_nothing, only_reads,
    read_by_macro, unit_if_unknown,
};
pub use proofs::deref_chain::{
    CustomDeref, DerefChain, DereferenceThisWithLetFirst, NoPointer, RunsNoUserCode, StandardIndex,
    StandardPointer, reached_alike, reached_freely,
};
pub use proofs::late_bounds::{LateCopy, LateDeref};
pub use proofs::names::{
    KeptLocal, Ours, RebindOrRenameThisLocalSinceAMacroHidesIt, RenameThisLocalSinceAUseHidesIt,
    check_main, standard,
};
pub use proofs::question::{
    BehindPointer, CopyChoice, MayBeCopy, Question, TakenForCopy, Untyped, about, copy_choice,
};
pub use proofs::twin::{
    Applies, Capture, Once, OwnsFields, Skipped, after, capture, fn_once, into_future, into_iter,
    next, once, own, pinned,
};
pub use proofs::types::{DropsSilently, Movable, PlainData, drops_silently, movable, overridden};
pub use proofs::{
    Adapted, BindThisBoxWithLetAndCallTheMethodAsAFunction, Consumed, Receiver,
    SplitThisStatementWithLet, ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference,
    Unchanged, adapted, any, assigned_constant, constructed, consumed, destructured, diverges,
    hold, infer_from, never, no_destructor, promoted, read_only, same_type, temporary, unchanged,
    yielded,
};
pub use protocol::{
    Exchange, Pinning, Polled, Port, Protocol, Sends, Steppable, StreamContext, Streams, Yielding,
    Yields,
};
pub use refused::{Awaited, Refused, awaited, resumed, waited};
pub use sugar::{
    BorrowsSide, Compared, Copied, LeftSide, Order, Overloaded, Scalar, scalar, scalar_place,
};

pub use crate::__borrows_receiver as borrows_receiver;
pub use crate::__give as give;
pub use crate::__if_serde as if_serde;
pub use crate::__is_own_method as is_own_method;
pub use crate::__lend as lend;
pub use crate::__may_be_copy as may_be_copy;
pub use crate::__native_await as a_macro_that_waits_has_to_become_an_async_fn;
pub use crate::__tokio_budget as tokio_budget;
pub use crate::__view as view;
pub use crate::attribute::lower_in_edition;
pub use crate::future::join::JoinOrder::{Biased, InTurn};
pub use crate::future::join::{all_of, both, part, try_all_of, try_part};
pub use crate::future::select::{
    biased_first_of, branch, either, first_of, matching_branch, only_if,
};
pub use crate::future::tokio::{poll_budget_available, within_budget};
pub use crate::generator::Generator;
#[cfg(feature = "inspect")]
pub use crate::inspect::{
    branch::{CombinatorCall, WrittenArgument},
    visitor::Visitor,
    walk::Walk,
    watch::next_child,
};
pub use crate::protothread::NeedsContext;
pub use crate::spin::{spin, spin_once};
pub use Next::{Goto, Resume};
pub use PollOrWriteTheReturnOutsideItsMacro::{Pending, Ready};
pub use core::hint::cold_path;
pub use core::marker::PhantomData;
pub use core::mem::forget;
pub use core::pin::Pin;
pub use core::task::Poll;
// A module may give these names another meaning, so an expansion imports them too.
pub use core::prelude::rust_2024::{IntoIterator, Iterator, None, Some};
