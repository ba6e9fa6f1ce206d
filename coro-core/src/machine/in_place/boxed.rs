//! The child of `await_task!(Box::pin(f(..)))`, which may be a call of the function itself.

use core::marker::PhantomData;
use core::mem::{self, ManuallyDrop};
use core::pin::Pin;
use core::task::{Context, Poll};

/// A boxed child whose type is hidden, since a frame cannot name its own type or its caller's.
///
/// It keeps the child's lifetime, so that rustc still rejects a child that borrows from the stack.
pub struct Boxed<'a, T> {
    /// The bytes of a `Pin<Box<_>>`.
    pointer: *mut (),
    poll: unsafe fn(*mut *mut (), &mut Context<'_>) -> Poll<T>,
    drop: unsafe fn(*mut *mut ()),
    #[cfg(feature = "inspect")]
    walk: unsafe fn(*const *mut (), &mut crate::machine::Walk<'_>),
    _borrows: PhantomData<&'a ()>,
}

impl<'a, T> Boxed<'a, T> {
    /// # Safety
    ///
    /// The result is awaited at once, as `child` is in the twin.
    pub unsafe fn new<P: core::ops::Deref + 'a>(child: Pin<P>) -> Self
    where
        Pin<P>: Future<Output = T>,
    {
        const {
            assert!(
                size_of::<P>() == size_of::<*mut ()>() && align_of::<P>() == align_of::<*mut ()>()
            )
        };
        #[cfg(feature = "inspect")]
        crate::inspect::walk::register::<Self>();
        Self {
            // SAFETY: the two have one layout.
            pointer: unsafe { mem::transmute_copy(&ManuallyDrop::new(child)) },
            // SAFETY: `at` is the address of `pointer`, which stays in its slot.
            poll: |at, cx| unsafe { Pin::new_unchecked(&mut *at.cast::<Pin<P>>()) }.poll(cx),
            #[cfg(feature = "inspect")]
            // SAFETY: as for `poll`.
            walk: |at, walk| walk.child(unsafe { &*at.cast::<Pin<P>>() }),
            // SAFETY: as for `poll`.
            drop: |at| unsafe { at.cast::<Pin<P>>().drop_in_place() },
            _borrows: PhantomData,
        }
    }
}

impl<T> Future for Boxed<'_, T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        // SAFETY: `new` made the function for this pointer.
        unsafe { (self.poll)(&raw mut self.pointer, cx) }
    }
}

#[cfg(feature = "inspect")]
impl<T> crate::inspect::walk::Walked for Boxed<'_, T> {
    fn walk(&self, walk: &mut crate::machine::Walk<'_>) {
        // SAFETY: as in `poll`.
        unsafe { (self.walk)(&raw const self.pointer, walk) }
    }
}

impl<T> Drop for Boxed<'_, T> {
    fn drop(&mut self) {
        // SAFETY: as in `poll`.
        unsafe { (self.drop)(&raw mut self.pointer) }
    }
}
