//! How a field of a state is saved. Each trait has an error message of its own.

use alloc::boxed::Box;
use alloc::vec::{self, Vec};
use core::any::type_name;
use core::ops::{Bound, RangeBounds, RangeInclusive};

use ron::value::RawValue;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Child, never};
use crate::snapshot::{Error, Field, Snapshot};

/// Saves and restores a `T`. Both directions ask for it alike, so that rustc reports a type once.
pub struct Codec<T> {
    pub(crate) save: fn(&T, Field<'_>) -> Result<Box<RawValue>, Error>,
    pub(crate) restore: fn(&RawValue, Field<'_>) -> Result<T, Error>,
}

/// A local that can be saved.
///
/// `Choice` is the type of an integer literal, as for [`Show`](super::Show). Where two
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
    type Ownership = Owned;
    const CODEC: Codec<Self> = Codec {
        save: |value, field| refuse_lossy::<T>(field).and_then(|()| field.write(value)),
        restore: |saved, field| field.read(saved),
    };
}

#[diagnostic::do_not_recommend]
impl<M: Snapshot> SavableLocal<u16> for M {
    type Ownership = Owned;
    const CODEC: Codec<Self> = Codec {
        save: |machine, field| field.write(&machine.to_record()?),
        restore: |saved, field| M::from_record(field.read(saved)?),
    };
}

/// What `for item in vector` keeps.
#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> SavableLocal<u32> for vec::IntoIter<T> {
    type Ownership = Owned;
    const CODEC: Codec<Self> = Codec {
        save: |rest, field| {
            refuse_lossy::<Self>(field).and_then(|()| field.write(&rest.as_slice()))
        },
        restore: |saved, field| field.read(saved).map(Vec::into_iter),
    };
}

/// serde leaves out `exhausted`, so the last round of `for i in 1..=3` would run again.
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
    type Ownership = Owned;
    const CODEC: Codec<Self> = Codec {
        save: |range, field| {
            let exhausted = matches!(range.end_bound(), Bound::Excluded(_));
            field.write(&SavedRange { start: range.start(), end: range.end(), exhausted })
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

/// It wins only to fail [`IsOwned`]. Left to serde, a `&str` would be "not general enough".
#[diagnostic::do_not_recommend]
impl<T: ?Sized> SavableLocal<i32> for &T {
    type Ownership = Self;
    const CODEC: Codec<Self> = Codec { save: |_, _| never(), restore: |_, _| never() };
}

/// The ownership of every local but a reference.
pub struct Owned;

/// Only [`Owned`] has it. `Same` stops rustc from suggesting a `*`.
#[diagnostic::on_unimplemented(
    message = "the machine cannot be saved: it keeps this `{Self}`, which is a borrow",
    label = "kept in a state",
    note = "keep an owned value or an index, or let this one's scope end before the next suspension"
)]
pub trait IsOwned<Same> {}

#[diagnostic::do_not_recommend]
impl IsOwned<Owned> for Owned {}

/// Refuses the standard types that serde would bring back changed. No bound can say that a type
/// holds none of them, so this reads its name, which shows all but the fields of a struct or an enum.
fn refuse_lossy<T>(field: Field<'_>) -> Result<(), Error> {
    use alloc::{rc, sync};

    let find_last = |example: &str| type_name::<T>().rfind(example.split_inclusive('<').next()?);
    let shared = [
        type_name::<rc::Rc<()>>(),
        type_name::<rc::Weak<()>>(),
        type_name::<sync::Arc<()>>(),
        type_name::<sync::Weak<()>>(),
    ];
    if shared.into_iter().any(|pointer| find_last(pointer).is_some()) {
        return Err(field.error("what an `Rc` or an `Arc` shares would come back as a copy"));
    }
    // One that stands alone gets here only if it cannot be iterated.
    if find_last(type_name::<RangeInclusive<()>>()).is_some_and(|position| position > 0) {
        return Err(field.error("a `RangeInclusive` inside another type forgets that it has ended"));
    }
    Ok(())
}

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
impl<F: SavableLocal<Choice, Ownership = Owned>, Choice> SavableChild<Choice> for F {
    const CODEC: Codec<Self> = <F as SavableLocal<Choice>>::CODEC;
}

/// That of a field of a state.
pub fn local_codec<T, Choice>(_choice: Choice) -> Codec<T>
where
    T: SavableLocal<Choice, Ownership: IsOwned<<T as SavableLocal<Choice>>::Ownership>>,
{
    <T as SavableLocal<Choice>>::CODEC
}

/// That of the child of a state.
pub fn child_codec<F: SavableChild<Choice>, T, Choice>(_choice: Choice) -> Codec<Child<F, T>> {
    Codec {
        save: |child, field| (F::CODEC.save)(child.running(), field),
        restore: |saved, field| (F::CODEC.restore)(saved, field).map(Child::of),
    }
}
