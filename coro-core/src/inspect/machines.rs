//! Tells whether a future is a machine, without polling it.
//!
//! `spawn` takes any future, and stable Rust cannot ask whether a type has a trait. So each machine
//! registers its type as it is made.

use core::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use crate::{Resumable, ResumePoint};

type ReadPoint = unsafe fn(*const ()) -> ResumePoint;

/// For the whole process, since a machine may be made on one thread and spawned on another.
static TYPES: RwLock<BTreeMap<TypeId, ReadPoint>> = RwLock::new(BTreeMap::new());

fn find<F>() -> Option<ReadPoint> {
    TYPES.read().unwrap_or_else(PoisonError::into_inner).get(&typeid::of::<F>()).copied()
}

pub(crate) fn register<M: Resumable>() {
    if find::<M>().is_none() {
        // SAFETY: `resume_point` passes an `M`, but for its lifetimes, and only the tag is read.
        let read: ReadPoint = |machine| unsafe { &*machine.cast::<M>() }.resume_point();
        TYPES.write().unwrap_or_else(PoisonError::into_inner).insert(typeid::of::<M>(), read);
    }
}

/// Where `future` will go on from, if it is a machine.
pub(crate) fn resume_point<F>(future: &F) -> Option<ResumePoint> {
    // SAFETY: the function was registered for this type.
    find::<F>().map(|read| unsafe { read(core::ptr::from_ref(future).cast()) })
}
