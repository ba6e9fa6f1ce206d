//! Makes the step and its twins infer the same types under an `impl Trait` result.
//!
//! Each has closures of its own, so their results cannot simply be given one type.

use core::marker::PhantomData;

use crate::machine::{Generator, NeedsContext, Steppable, never};
use crate::stream::Stream;

/// Gives a twin's result, of type `T`, the bounds of an `impl Trait`.
pub struct Bounds<T>(PhantomData<fn() -> T>);

impl<T> Bounds<T> {
    /// The closure is never called. It passes its result to a function with those bounds.
    #[inline(always)]
    pub fn of(_bounded: impl FnOnce() -> T) -> Self {
        Self(PhantomData)
    }
}

/// Returns `machine`, whose type rustc learns only when the literal `choice` falls back to `i32`.
///
/// A twin with [`Bounds`] knows nothing else about its result. The step could learn more from
/// the function's real result, and then infer other types than the twin. So the step gets the same bounds, and
/// meets the real result only after both are settled.
#[inline]
pub fn after_fallback<M: Steppable + AfterFallback<Same, Choice>, Same, Choice>(
    _bounds: Bounds<M::Output>,
    machine: M,
    _choice: Choice,
) -> Same {
    machine.into_same()
}

/// Two impls match until `Choice` is known.
pub trait AfterFallback<Same, Choice> {
    /// Returns `self`.
    fn into_same(self) -> Same;
}

impl<M> AfterFallback<M, i32> for M {
    #[inline]
    fn into_same(self) -> M {
        self
    }
}

impl<M, Any> AfterFallback<Any, u8> for M {
    fn into_same(self) -> Any {
        never()
    }
}

/// Rejects a machine: two impls match, so inference fails, and the error prints this trait's name as advice.
pub trait ReplaceImplTraitInThisRecursiveFunction<Which> {}

impl<T> ReplaceImplTraitInThisRecursiveFunction<()> for T {}
impl<F: Future> ReplaceImplTraitInThisRecursiveFunction<u8> for F {}
impl<S: Stream> ReplaceImplTraitInThisRecursiveFunction<u64> for S {}
impl<M> ReplaceImplTraitInThisRecursiveFunction<u16> for Generator<M> {}
impl<M> ReplaceImplTraitInThisRecursiveFunction<u32> for NeedsContext<M> {}

/// Proves that a call with the function's own name does not call it.
///
/// Inside `f`, `let n: u8 = Box::pin(f()).await` tells rustc what the `impl Trait` of `f` is. What rustc learns so
/// in the step, it knows from the first line of each twin, where it could then pick other methods.
pub fn not_recursive<T: ReplaceImplTraitInThisRecursiveFunction<Which>, Which>(result: T) -> T {
    result
}
