//! The parts of `#[async_fn(clone)]`. Each trait is `Clone`, with an error message of its own.

use crate::machine::Child;

/// A local that a cloned machine can have a copy of. `Same` stops rustc from suggesting a `&`.
#[diagnostic::on_unimplemented(
    message = "the machine cannot be cloned: it keeps this `{Self}`, which is not `Clone`",
    label = "kept in a state",
    note = "make the type `Clone`, or let the value's scope end before the next suspension"
)]
pub trait ClonableLocal<Same>: Sized {
    #[doc(hidden)]
    fn duplicate(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> ClonableLocal<T> for T {
    fn duplicate(&self) -> Self {
        self.clone()
    }
}

/// An awaited future that a cloned machine can have a copy of.
#[diagnostic::on_unimplemented(
    message = "the machine cannot be cloned: the future that it awaits here is not `Clone`",
    label = "this child is a `{Self}`",
    note = "if it comes from an `#[async_fn]`, write `#[async_fn(clone)]` there too"
)]
pub trait ClonableChild: Sized {
    #[doc(hidden)]
    fn duplicate(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<F: Clone> ClonableChild for F {
    fn duplicate(&self) -> Self {
        self.clone()
    }
}

/// Clones a field of a state.
pub fn clone_local<T: ClonableLocal<T>>(local: &T) -> T {
    local.duplicate()
}

/// Clones the child of a state.
pub fn clone_child<F: ClonableChild, T>(child: &Child<F, T>) -> Child<F, T> {
    Child::of(child.running().duplicate())
}
