//! Moving a part out of a slot, while the rest stays where it is.
//!
//! ```text
//! send(job.name); yield_now!();  →  send(take_part(&raw const (*job).name, 0)); ..
//! ```
//!
//! To drop the rest of a half-moved value takes the list of its fields, which a macro does not
//! have. So an empty value takes the part's place, as with `mem::take`, or a pattern lists what is
//! left over. `stack_copy.rs` has a third way, which serves when no suspension follows.

use core::mem;

use crate::machine::{DropFlag, Scope, Slot};

/// `view!(place, pattern => value)` evaluates `value` where the bindings of `pattern` name parts of
/// `place`, which is neither moved nor borrowed.
///
/// Inside a match guard, a binding is the matched place itself. So `value` is evaluated in a guard
/// that is then left with `break`, and the binding never takes effect.
#[doc(hidden)]
#[macro_export]
macro_rules! __view {
    // This form is for a `value` that has a `break` or a `continue` without a label, which may not
    // stand in a labelled block. The first branch only passes the expected type on to `value`.
    (unlabelled $place:expr, $pattern:pat => $value:expr) => {{
        let mut value = $crate::machine::None;
        if false {
            $crate::machine::never();
            value.unwrap()
        } else {
            match $place {
                $pattern
                    if {
                        value = $crate::machine::Some($value);
                        false
                    } && $crate::machine::never() => {}
                _ => {}
            }
            value.unwrap()
        }
    }};
    ($place:expr, $pattern:pat if $guard:expr => $value:expr) => {
        'view: {
            match $place {
                $pattern if $guard && (break 'view $crate::machine::Some($value)) => {
                    $crate::machine::never()
                }
                _ => $crate::machine::None,
            }
        }
    };
    ($place:expr, $pattern:pat => $value:expr) => {
        'view: {
            match $place {
                $pattern if (break 'view $value) => $crate::machine::never(),
                _ => $crate::machine::never(),
            };
        }
    };
}

/// A value that can be taken from a place and leave it fit to drop.
///
/// `Choice` is the type of an integer literal. Where more than one impl fits, the literal falls
/// back to `i32`. rustc settles that last, when it knows every type.
#[diagnostic::on_unimplemented(
    message = "cannot move this `{Self}` out of a value whose other parts are alive at a suspension",
    label = "only `Copy` types, `Option`, `String` and the standard collections can be moved from here",
    note = "make the field an `Option`, and move it out with `unwrap()`",
    note = "or, if the order in which its fields drop does not matter, bind them all with one `let`"
)]
pub trait Part<Choice>: Sized {
    /// What takes its place, if it has a destructor.
    #[inline(always)]
    fn replacement() -> Option<Self> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T: Copy> Part<i32> for T {}
/// It is never chosen. It makes `Copy` a [`LateCopy`](crate::machine::LateCopy).
#[diagnostic::do_not_recommend]
impl<T: Copy> Part<i64> for T {}
#[diagnostic::do_not_recommend]
impl<T: ?Sized> Part<u16> for &mut T {}

/// Types with an empty value that nobody can observe being made or dropped.
macro_rules! containers {
    ($([$($param:tt)*] $container:ty),* $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($param)*> Part<u8> for $container {
            #[inline(always)]
            fn replacement() -> Option<Self> {
                Some(Self::default())
            }
        }
    )*};
}

containers!([T] Option<T>);
#[cfg(feature = "alloc")]
containers! {
    [] alloc::string::String,
    [] alloc::boxed::Box<str>,
    [T] alloc::boxed::Box<[T]>,
    [T] alloc::vec::Vec<T>,
    [T] alloc::collections::VecDeque<T>,
    [T] alloc::collections::LinkedList<T>,
    [T] alloc::collections::BTreeSet<T>,
    [T] alloc::collections::BinaryHeap<T>,
    [K, V] alloc::collections::BTreeMap<K, V>,
}
#[cfg(feature = "std")]
containers! {
    [] std::path::PathBuf,
    [] std::ffi::OsString,
    [T] std::collections::HashSet<T>,
    [K, V] std::collections::HashMap<K, V>,
    [T, H] std::collections::HashSet<T, core::hash::BuildHasherDefault<H>>,
    [K, V, H] std::collections::HashMap<K, V, core::hash::BuildHasherDefault<H>>,
}

/// A `*const T`. If [`take_part`] took that by name, the type that is expected of its result would be expected behind the
/// pointer, and a `&String` could not be passed for a `&str`. rustc would also print a useless hint in place of the advice of [`Part`].
pub trait PointerTo<T> {
    /// Returns `self`.
    fn into_pointer(self) -> *const T;
}

impl<T> PointerTo<T> for *const T {
    #[inline(always)]
    fn into_pointer(self) -> Self {
        self
    }
}

/// Uses a field by value. It may be that of a packed struct.
///
/// # Safety
///
/// The lowered twin uses the same place by value.
#[inline(always)]
pub unsafe fn take_part<T: Part<Choice>, Choice>(place: impl PointerTo<T>, _choice: Choice) -> T {
    let place = place.into_pointer();
    // SAFETY: a container is not `Copy`, so the twin moves it, and so the function owns the place.
    unsafe {
        let value = place.read_unaligned();
        if let Some(replacement) = T::replacement() {
            place.cast_mut().write_unaligned(replacement);
        }
        value
    }
}

/// Makes a slot of a field, so that a pattern can take parts of it. `_is_aligned` borrows the
/// field, which rustc refuses in a packed struct.
///
/// # Safety
///
/// The result has no drop flag, so only [`Slot::ptr`] and [`Slot::take_binding`] are called on it.
#[inline(always)]
pub unsafe fn slot_of<T>(field: *const T, _is_aligned: impl FnOnce()) -> Slot<T> {
    Slot { ptr: field.cast_mut(), flag: DropFlag { flags: core::ptr::null_mut(), index: 0 } }
}

/// A part that a pattern has left in a value that it moved from.
pub struct Leftover<T>(*mut T);

impl<T> Drop for Leftover<T> {
    fn drop(&mut self) {
        // SAFETY: `Slot::split` keeps this only once the whole is no longer dropped.
        unsafe { self.0.drop_in_place() }
    }
}

/// Keeps a pattern's binding while its guard suspends, as in `Some(x) if await_task!(test(x))`.
pub enum Alias<'a, T> {
    /// A reference that the pattern made, which is no part of the scrutinee.
    Made(mem::ManuallyDrop<T>),
    /// A part of the scrutinee.
    Part(&'a T),
}

/// Whether a pattern can have made a value of this type. `Choice` is as in [`Part`].
pub trait MayBeMade<Choice> {
    /// The answer.
    const IS_REFERENCE: bool = true;
}

impl<T: ?Sized> MayBeMade<i32> for &T {}
impl<T: ?Sized> MayBeMade<i32> for &mut T {}
impl<T> MayBeMade<u8> for T {
    const IS_REFERENCE: bool = false;
}

impl<'a, T> Alias<'a, T> {
    /// # Safety
    ///
    /// [`view!`](crate::machine::view) shows `binding`, of the pattern that it has matched with `scrutinee`.
    pub unsafe fn new<S: ?Sized, Choice>(scrutinee: &'a S, binding: &T, _choice: Choice) -> Self
    where
        T: MayBeMade<Choice>,
    {
        let address = core::ptr::from_ref(binding);
        let offset = address.addr().wrapping_sub(core::ptr::from_ref(scrutinee).addr());
        // SAFETY: what the pattern did not make lies in the scrutinee or behind it, and lives as long.
        unsafe {
            match T::IS_REFERENCE && offset >= size_of_val(scrutinee) {
                true => Self::Made(mem::ManuallyDrop::new(address.read())),
                false => Self::Part(&*address),
            }
        }
    }

    /// What the guard sees.
    pub fn get(&self) -> &T {
        match self {
            Self::Made(reference) => reference,
            Self::Part(part) => part,
        }
    }
}

/// A bitwise copy of a binding that [`view!`](crate::machine::view) shows.
///
/// # Safety
///
/// It is a reference, or [`Slot::split`] follows.
#[inline(always)]
pub unsafe fn read_binding<T>(binding: &T) -> T {
    // SAFETY: the value is not dropped through its old place.
    unsafe { core::ptr::read(binding) }
}

impl<T> Slot<T> {
    /// Derives the address of `binding` from the slot's pointer, so that it may be written to. A
    /// binding that lies outside the slot is a reference or is `Copy`, and is never written to.
    #[inline(always)]
    fn address_of<P>(self, binding: *const P) -> *mut P {
        match binding.addr().wrapping_sub(self.ptr.addr()) < size_of::<T>() {
            true => self.ptr.with_addr(binding.addr()).cast(),
            false => binding.cast_mut(),
        }
    }

    /// The value of a binding that [`view!`](crate::machine::view) shows. It takes a pointer, since a reference
    /// would forbid the write of the replacement.
    #[inline(always)]
    pub unsafe fn take_binding<P: Part<Choice>, Choice>(
        self,
        binding: impl PointerTo<P>,
        choice: Choice,
    ) -> P {
        // SAFETY: the twin binds this part by value.
        unsafe { take_part(self.address_of(binding.into_pointer()).cast_const(), choice) }
    }

    /// Stands for a part that [`view!`](crate::machine::view) shows, and that the pattern does not take.
    #[inline(always)]
    pub unsafe fn leftover<P>(self, binding: &P) -> Leftover<P> {
        Leftover(self.address_of(binding))
    }

    /// `local = value`, where patterns have left `remainders` of the old value. As in native code, the
    /// new value is stored even if one of those panics as it drops.
    #[inline(always)]
    pub unsafe fn assign_split(self, value: T, remainders: impl Scope) {
        struct AssignOnDrop<T>(Slot<T>, mem::ManuallyDrop<T>);

        impl<T> Drop for AssignOnDrop<T> {
            #[inline(always)]
            fn drop(&mut self) {
                // SAFETY: the twin assigns here, and the value is taken only once.
                unsafe { self.0.assign(mem::ManuallyDrop::take(&mut self.1)) }
            }
        }

        let _assign = AssignOnDrop(self, mem::ManuallyDrop::new(value));
        // SAFETY: the assignment in the twin drops what is left of the old value.
        unsafe { remainders.end() }
    }

    /// Finishes a pattern such as `(first, _)`. If `taken` has a destructor, the pattern has moved
    /// it. Then the slot no longer drops the whole, and `remainder` drops the `leftovers`.
    #[inline(always)]
    pub unsafe fn split<Taken, L>(self, taken: Taken, leftovers: L, remainder: Slot<L>) -> Taken {
        if mem::needs_drop::<Taken>() {
            // SAFETY: the pattern lists every part, so each is now owned once.
            unsafe {
                self.give_up();
                remainder.init(leftovers);
            }
        } else {
            mem::forget(leftovers);
        }
        taken
    }
}
