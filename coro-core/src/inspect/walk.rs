//! Reads the locals of a suspended task, by walking down from its future through shared references.
//!
//! Each future on the way lends the walk the children that it holds, so rustc checks every read. A
//! foreign future cannot be asked for its children, and the walk ends there.
//!
//! A child may be of any type, and stable Rust cannot ask whether a type has a trait. So each of our
//! futures registers its type as it is made.

use core::any::TypeId;
use core::ops::Deref;
use core::pin::Pin;
use std::boxed::Box;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};
use std::vec::Vec;

use super::Local;
use super::text::Formatter;
use super::tree::NodeId;
use crate::ResumePoint;

/// One of our own futures, or a pointer to one.
pub(crate) trait Walked {
    /// Reads its own locals, and passes its children to [`Walk::child`].
    fn walk(&self, walk: &mut Walk<'_>);

    /// Where it will go on from, if it is itself a machine.
    fn point(&self) -> Option<ResumePoint> {
        None
    }
}

/// The locals that a walk has read, by machine.
pub(super) type Values = BTreeMap<NodeId, Vec<Local>>;

/// A walk that is under way.
pub struct Walk<'a> {
    pub(super) values: Values,
    pub(super) formatter: &'a mut Formatter,
}

impl Walk<'_> {
    pub(crate) fn child<F>(&mut self, future: &F) {
        self.children([future]);
    }

    pub(crate) fn children<'f, F: 'f>(&mut self, futures: impl IntoIterator<Item = &'f F>) {
        with_each(futures, |future| future.walk(self));
    }
}

/// Where `future` will go on from, if it is a machine.
pub(super) fn resume_point<F>(future: &F) -> Option<ResumePoint> {
    let mut point = None;
    with_each([future], |future| point = future.point());
    point
}

/// Lends the value at an address to a closure.
type Cast = unsafe fn(*const (), &mut dyn FnMut(&dyn Walked));

/// For the whole process, since a future may be made on one thread and spawned on another.
static TYPES: RwLock<BTreeMap<TypeId, Cast>> = RwLock::new(BTreeMap::new());

fn find<F>() -> Option<Cast> {
    TYPES.read().unwrap_or_else(PoisonError::into_inner).get(&typeid::of::<F>()).copied()
}

/// Does nothing if `F` is a foreign type.
fn with_each<'f, F: 'f>(
    futures: impl IntoIterator<Item = &'f F>,
    mut body: impl FnMut(&dyn Walked),
) {
    let Some(cast) = find::<F>() else { return };
    for future in futures {
        // SAFETY: `cast` was registered for this type, and no code depends on its lifetimes.
        unsafe { cast(core::ptr::from_ref(future).cast(), &mut body) };
    }
}

/// Lets walks enter an `F`, and the pointers through which one is usually awaited.
pub(crate) fn register<F: Walked>() {
    fn entry<F: Walked>() -> (TypeId, Cast) {
        // SAFETY: `with_each` passes the address of a `&F`.
        (typeid::of::<F>(), |address, body| body(unsafe { &*address.cast::<F>() }))
    }
    if find::<F>().is_none() {
        TYPES.write().unwrap_or_else(PoisonError::into_inner).extend([
            entry::<F>(),
            entry::<&mut F>(),
            entry::<Pin<&mut F>>(),
            entry::<Pin<Box<F>>>(),
            entry::<&mut Pin<&mut F>>(),
            entry::<&mut Pin<Box<F>>>(),
        ]);
    }
}

impl<F: Walked> Walked for &mut F {
    fn walk(&self, walk: &mut Walk<'_>) {
        F::walk(self, walk);
    }
}

impl<P: Deref<Target: Walked>> Walked for Pin<P> {
    fn walk(&self, walk: &mut Walk<'_>) {
        P::Target::walk(self, walk);
    }
}
