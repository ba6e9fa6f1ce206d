//! Notes what a value holds that its calls do not show, so that no comparison would miss it.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use alloc::{rc, sync};
use core::any::type_name;
use core::mem;
use core::net::IpAddr;

use super::untagged::{UntaggedTypes, VariantId};
use super::value::{Call, Value, ValueError};

/// What the writer has come across in one value.
#[derive(Default)]
pub(super) struct Survey {
    /// The names of the types that may own an `Rc`. No bound can say that a type holds none.
    owners: BTreeSet<&'static str>,
    may_have_ended_range: bool,
    untagged: UntaggedTypes,
    variants: Vec<VariantId>,
}

impl Survey {
    /// One that also notes the variant of each value of these types.
    pub(super) fn of_variants(untagged: UntaggedTypes) -> Self {
        Self { untagged, ..Self::default() }
    }

    pub(super) fn see<T: ?Sized>(&mut self, value: &T) {
        if mem::needs_drop::<T>() {
            self.owners.insert(type_name::<T>());
        }
        self.variants.extend(self.untagged.variant_of(value));
    }

    /// The last two `fields` may be the bounds of a `RangeInclusive`. If it has ended, they are equal.
    pub(super) fn see_inclusive_range(&mut self, fields: &[Value]) {
        let [.., start, end] = fields else { return };
        self.may_have_ended_range |= start.field_name() == Some("start")
            && end.field_name() == Some("end")
            && start.content() == end.content()
            && is_step(&end.content().call);
    }

    /// Refuses the standard types that serde would bring back changed.
    pub(super) fn refuse_lossy(&self) -> Result<(), ValueError> {
        let reason = if self.owners.iter().any(|name| is_shared(name)) {
            "what an `Rc` or an `Arc` shares would come back as a copy"
        } else if self.may_have_ended_range {
            "a `RangeInclusive` inside it has equal bounds, and serde cannot tell whether it has ended"
        } else {
            return Ok(());
        };
        Err(ValueError(reason.into()))
    }

    /// They are sorted, since a restored `HashMap` has its values in another order.
    pub(super) fn into_variants(mut self) -> Vec<VariantId> {
        self.variants.sort_unstable();
        self.variants
    }
}

/// Whether a type's name has a shared pointer in it. A shared `str` never changes, so a copy will do.
fn is_shared(name: &str) -> bool {
    let has = |example: &'static str, is_harmless: fn(&str) -> bool| {
        let pointer = example.split_inclusive('<').next().unwrap_or(example);
        name.split(pointer).skip(1).any(|pointee| !is_harmless(pointee))
    };
    let is_text = |pointee: &str| pointee.starts_with("str>");
    has(type_name::<rc::Rc<()>>(), is_text)
        || has(type_name::<sync::Arc<()>>(), is_text)
        || has(type_name::<rc::Weak<()>>(), |_| false)
        || has(type_name::<sync::Weak<()>>(), |_| false)
}

/// Whether a range with such bounds is an iterator.
fn is_step(bound: &Call) -> bool {
    use Call::{Char, I8, I16, I32, I64, I128, Str, U8, U16, U32, U64, U128};
    match bound {
        I8(_) | I16(_) | I32(_) | I64(_) | I128(_) | Char(_) => true,
        U8(_) | U16(_) | U32(_) | U64(_) | U128(_) => true,
        Str(text) => text.parse::<IpAddr>().is_ok(),
        _ => false,
    }
}
