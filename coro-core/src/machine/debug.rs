//! Printing a machine as the variant of an enum, for `#[async_fn(debug)]`.

use core::fmt::{self, Debug, DebugStruct, Formatter};

use super::Resumable;

/// `Debug` for the types that have it.
///
/// `Choice` is the type of an integer literal. Without `Debug` only `u8` fits. With it both do, and
/// the literal falls back to `i32`. rustc settles that last, when it knows every local's type.
pub trait Show<Choice> {
    /// `None` if the type has no `Debug`.
    fn as_debug(&self) -> Option<&dyn Debug> {
        None
    }
}

impl<T> Show<u8> for T {}
impl<T: Debug> Show<i32> for T {
    fn as_debug(&self) -> Option<&dyn Debug> {
        Some(self)
    }
}

/// Reads a local in the lowered twin, where rustc checks that it may be read.
pub fn readable<T: Show<Choice>, Choice>(_local: &T, _choice: Choice) {}

/// As [`readable`], for the operand of an `await_task!`.
pub fn readable_child<F: IntoFuture<IntoFuture: Show<Choice>>, Choice>(future: F, _: Choice) -> F {
    future
}

/// Keeps the borrows of `future` alive while `_reads` are checked.
pub fn beside<F, Reads>(future: F, _reads: Reads) -> F {
    future
}

/// The locals of the state that is being printed.
pub struct Fields<'a, 'b> {
    out: DebugStruct<'a, 'b>,
    is_complete: bool,
}

impl Fields<'_, '_> {
    /// Prints a local, if it has `Debug`.
    pub fn show<T: Show<Choice>, Choice>(&mut self, name: &str, local: &T, _choice: Choice) {
        match local.as_debug() {
            Some(value) => _ = self.out.field(name, value),
            None => self.omit(),
        }
    }

    /// There is more, which `..` stands for.
    pub fn omit(&mut self) {
        self.is_complete = false;
    }
}

/// Prints the machine's state. Unless it has ended, `locals` gives the fields.
pub(super) fn print(
    machine: &impl Resumable,
    f: &mut Formatter<'_>,
    locals: impl FnOnce(&mut Fields<'_, '_>),
) -> fmt::Result {
    let mut fields =
        Fields { out: f.debug_struct(machine.resume_point().state), is_complete: true };
    if !machine.has_ended() {
        locals(&mut fields);
    }
    if fields.is_complete { fields.out.finish() } else { fields.out.finish_non_exhaustive() }
}

/// What prints the locals of a machine by value: a closure, or `()` without `debug`.
pub trait ShowsState<State> {
    /// Whether it has been given the closure for [`describe`](Self::describe).
    #[cfg(feature = "inspect")]
    const IS_DESCRIBED: bool = false;

    /// Shows a dump the locals and the child.
    #[cfg(feature = "inspect")]
    fn describe(&self, _state: &State, _visitor: &mut super::Visitor<'_, '_>) {}

    /// Adds them to `fields`.
    fn show(&self, _state: &State, fields: &mut Fields<'_, '_>) {
        fields.omit();
    }
}

impl<State> ShowsState<State> for () {}

impl<State, F: Fn(&State, &mut Fields<'_, '_>)> ShowsState<State> for F {
    fn show(&self, state: &State, fields: &mut Fields<'_, '_>) {
        self(state, fields);
    }
}
