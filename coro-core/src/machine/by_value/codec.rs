//! How a field of a state is saved. Each trait has an error message of its own.

use alloc::vec::{self, Vec};
use core::ops::{Bound, RangeBounds, RangeInclusive};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::machine::{Child, never};
use crate::snapshot::{Error, Field, Saved, Snapshot};

/// Saves and restores a `T`. Both directions ask for it alike, so that rustc reports a type once.
pub struct Codec<T> {
    pub(crate) save: fn(&T, Field<'_>) -> Result<Saved, Error>,
    pub(crate) restore: fn(Saved, Field<'_>) -> Result<T, Error>,
}

/// A local that can be saved.
///
/// `Choice` is the type of an integer literal, as for [`Show`](crate::machine::Show). Where two
/// implementations fit, that of `i32` wins.
#[diagnostic::on_unimplemented(
    message = "the machine cannot be saved: it keeps this `{Self}`, which is not `Serialize` and `DeserializeOwned`",
    label = "kept in a state",
    note = "keep an owned value that has both, or let this one's scope end before the next suspension",
    note = "if it is a generator, write `serde` in its attribute too"
)]
pub trait SavableLocal<Choice>: Sized {
    #[doc(hidden)]
    type Ownership;
    #[doc(hidden)]
    const CODEC: Codec<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> SavableLocal<u8> for T {
    type Ownership = NotBorrowed;
    const CODEC: Codec<Self> = Codec {
        save: |value, field| field.write::<T, T>(value),
        restore: |saved, field| field.read(saved),
    };
}

#[diagnostic::do_not_recommend]
impl<M: Snapshot> SavableLocal<u16> for M {
    type Ownership = NotBorrowed;
    const CODEC: Codec<Self> = Codec {
        save: |machine, field| field.write_machine(machine),
        restore: |saved, field| field.read_machine(saved),
    };
}

/// What `for item in vector` keeps.
#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> SavableLocal<u32> for vec::IntoIter<T> {
    type Ownership = NotBorrowed;
    const CODEC: Codec<Self> = Codec {
        save: |rest, field| field.write::<[T], Vec<T>>(rest.as_slice()),
        restore: |saved, field| field.read(saved).map(Vec::into_iter),
    };
}

/// serde leaves out `exhausted`, so the last round of `for i in 1..=3` would run again. The
/// struct's name is part of the stored format.
#[derive(Serialize, Deserialize)]
struct SavedRange<T> {
    start: T,
    end: T,
    exhausted: bool,
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + Clone> SavableLocal<i32> for RangeInclusive<T>
where
    Self: Iterator,
{
    type Ownership = NotBorrowed;
    const CODEC: Codec<Self> = Codec {
        save: |range, field| {
            let exhausted = matches!(range.end_bound(), Bound::Excluded(_));
            let (start, end) = (range.start().clone(), range.end().clone());
            field.write::<_, SavedRange<T>>(&SavedRange { start, end, exhausted })
        },
        restore: |saved, field| {
            let SavedRange::<T> { start, end, exhausted } = field.read(saved)?;
            if !exhausted {
                return Ok(start..=end);
            }
            let mut range = end.clone()..=end;
            range.next();
            Ok(range)
        },
    };
}

/// Catches references, so that [`IsOwned`] can refuse them with a clear error. Left to serde, a
/// `&str` would be "not general enough".
#[diagnostic::do_not_recommend]
impl<T: ?Sized> SavableLocal<i32> for &T {
    type Ownership = Self;
    const CODEC: Codec<Self> = Codec { save: |_, _| never(), restore: |_, _| never() };
}

/// The ownership of every local but a reference.
pub struct NotBorrowed;

/// Only [`NotBorrowed`] has it. `Same` stops rustc from suggesting a `*`.
#[diagnostic::on_unimplemented(
    message = "the machine cannot be saved: it keeps this `{Self}`, which is a borrow",
    label = "kept in a state",
    note = "keep an owned value or an index, or let this one's scope end before the next suspension"
)]
pub trait IsOwned<Same> {}

#[diagnostic::do_not_recommend]
impl IsOwned<NotBorrowed> for NotBorrowed {}

/// An awaited future that can be saved.
#[diagnostic::on_unimplemented(
    message = "the machine cannot be saved: the future that it awaits here cannot",
    label = "this child is a `{Self}`",
    note = "if it comes from an `#[async_fn]`, write `#[async_fn(serde)]` there too"
)]
pub trait SavableChild<Choice>: Sized {
    #[doc(hidden)]
    const CODEC: Codec<Self>;
}

#[diagnostic::do_not_recommend]
impl<F: SavableLocal<Choice, Ownership = NotBorrowed>, Choice> SavableChild<Choice> for F {
    const CODEC: Codec<Self> = <F as SavableLocal<Choice>>::CODEC;
}

/// The codec of a local.
pub fn local_codec<T, Choice>(_choice: Choice) -> Codec<T>
where
    T: SavableLocal<Choice, Ownership: IsOwned<<T as SavableLocal<Choice>>::Ownership>>,
{
    <T as SavableLocal<Choice>>::CODEC
}

/// The codec of an awaited future.
pub fn child_codec<F: SavableChild<Choice>, T, Choice>(_choice: Choice) -> Codec<Child<F, T>> {
    Codec {
        save: |child, field| (F::CODEC.save)(child.running(), field),
        restore: |saved, field| (F::CODEC.restore)(saved, field).map(Child::of),
    }
}
