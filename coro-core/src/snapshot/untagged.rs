//! Tells apart the variants of an untagged enum, which may make the very same calls.
//!
//! Only the discriminant differs then. A `Serializer` cannot ask for it, since the values that it sees
//! need not be `Sized`. A `Deserializer` sees the same types as `Sized`, and leaves a function here.

use alloc::collections::BTreeMap;
use core::any::TypeId;
use core::cell::RefCell;
use core::hash::BuildHasher;
use core::{mem, ptr};
use std::hash::{BuildHasherDefault, DefaultHasher};

/// A hash of a type and a discriminant. It means nothing to another process.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VariantId(u64);

/// Takes the address of a value of one type.
type VariantAt = unsafe fn(*const ()) -> VariantId;

/// The types that chose their variant by what they read, rather than by its name.
#[derive(Clone, Default)]
pub(super) struct UntaggedTypes(RefCell<BTreeMap<TypeId, VariantAt>>);

impl UntaggedTypes {
    /// Adds `&T` too, which is how a collection shows its items to a `Serializer`.
    pub(super) fn add<T>(&self) {
        let mut types = self.0.borrow_mut();
        types.insert(typeid::of::<T>(), variant_at::<T>);
        types.insert(typeid::of::<&T>(), variant_behind::<T>);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// Gives `None` if `T` is not among the types.
    pub(super) fn variant_of<T: ?Sized>(&self, value: &T) -> Option<VariantId> {
        let variant_at = *self.0.borrow().get(&typeid::of::<T>())?;
        // SAFETY: `add` filed the function under the type that it takes. That is `T` but for its
        // lifetimes, on which no discriminant depends.
        Some(unsafe { variant_at(ptr::from_ref(value).cast()) })
    }
}

/// # Safety
///
/// `address` comes from a live `&T`.
unsafe fn variant_at<T>(address: *const ()) -> VariantId {
    // SAFETY: the caller promises it.
    let discriminant = mem::discriminant(unsafe { &*address.cast::<T>() });
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    VariantId(hasher.hash_one((typeid::of::<T>(), discriminant)))
}

/// # Safety
///
/// `address` comes from a live `&&T`.
unsafe fn variant_behind<T>(address: *const ()) -> VariantId {
    // SAFETY: the caller promises that a `&T` is there, which has the layout of a pointer.
    unsafe { variant_at::<T>(*address.cast::<*const ()>()) }
}
