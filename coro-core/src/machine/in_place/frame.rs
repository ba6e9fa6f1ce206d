//! A machine's memory, for the length of one poll.
//!
//! ```text
//! let frame = &frame.open();
//! let (total, total_slot) = frame.local(0);
//! loop { .. }
//! frame.has_layout((total_slot,), PhantomData { ..layout });
//! ```
//!
//! Locals may borrow each other. No signature can name the lifetime of such a borrow, and rustc requires
//! every lifetime in an `impl Future` to have a name. So the machine's type mentions the locals only as
//! the result of a closure that is never called, the [`Layout`], where lifetimes need no name.
//!
//! Each poll asks for the locals again, and rustc infers their types from how the arms use them.
//! [`Opened::has_layout`] makes those the types of the layout. It stands after the `loop`, where control
//! never comes: type inference reads such code, and the borrow checker does not.
//!
//! A layout contains the children's types, and some of rustc's passes walk a type without a cache. If the
//! type of the step named the layout too, their work would double with each function in a chain of awaits.
//! So the step neither takes nor captures it. `PhantomData { ..layout }` has the type of the outer variable
//! `layout`, and captures nothing, since it has no field to take from there.
//!
//! A debug build does not inline these calls, since a debugger would stop at each of them.

use core::marker::PhantomData;

use crate::machine::{DropFlag, EndOnDrop, Locals, Slot, Slots};

/// Names the types of a machine's locals.
pub trait Layout {
    /// Their memory.
    type Locals: Locals;
}

impl<F: FnOnce() -> L, L: Locals> Layout for F {
    type Locals = L;
}

/// The memory of a machine's arguments and locals, and their drop flags.
pub struct Frame<Args> {
    /// The flags of the arguments come first.
    pub(crate) first: DropFlag,
    pub(crate) args: *mut Args,
    pub(crate) locals: *mut u8,
}

impl<Args> Frame<Args> {
    /// Starts the poll. The result has to be the step's oldest variable.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open<'poll, L>(self) -> Opened<'poll, Args, L> {
        Opened { frame: self, poll: PhantomData, layout: PhantomData }
    }
}

/// A frame that gives out its locals.
///
/// It has a destructor, so `'poll` lasts until every variable on the step's stack has gone. The type of
/// each local must outlive `'poll`. So rustc rejects a kept borrow of anything that has no slot, and the error
/// prints this name as advice.
pub struct DeclareWhatIsBorrowedWithLetBeforeASuspension<'poll, Args, L> {
    frame: Frame<Args>,
    poll: PhantomData<*mut &'poll ()>,
    layout: PhantomData<L>,
}

use DeclareWhatIsBorrowedWithLetBeforeASuspension as Opened;

impl<Args, L> Drop for Opened<'_, Args, L> {
    #[inline(always)]
    fn drop(&mut self) {}
}

impl<'poll, Args: Locals, L: Layout> Opened<'poll, Args, L> {
    /// The slot with this number.
    ///
    /// # Safety
    ///
    /// It has that place in the call of [`has_layout`](Self::has_layout), which is given the layout of this
    /// machine. The step does to it what the lowered twin does to its local.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn slot<T: 'poll>(&self, index: usize) -> Slot<T> {
        // SAFETY: the offset is that of a field of the locals.
        let ptr = unsafe { self.frame.locals.add(L::Locals::offset(index)) }.cast();
        Slot { ptr, flag: self.frame.first.offset(Args::COUNT + index) }
    }

    /// A pointer to the local with this number, and its slot.
    ///
    /// # Safety
    ///
    /// As for [`slot`](Self::slot).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn local<T: 'poll>(&self, index: usize) -> (*mut T, Slot<T>) {
        // SAFETY: the caller's promise is the same.
        let slot = unsafe { self.slot(index) };
        (slot.ptr, slot)
    }

    /// Gives the layout the types of these slots, but for their lifetimes.
    pub fn has_layout<S: Slots>(&self, _slots: S, _layout: PhantomData<L>)
    where
        L: Layout<Locals = S::Locals>,
    {
    }

    /// Ends `oldest` and every newer local when the result drops.
    ///
    /// # Safety
    ///
    /// Their scopes end there.
    #[inline(always)]
    pub unsafe fn scope<T>(&self, oldest: Slot<T>) -> EndScope<Args, L> {
        EndScope { frame: Frame { ..self.frame }, oldest: oldest.flag.index, layout: PhantomData }
    }
}

/// A guard that ends each slot whose number is `oldest` or higher: the locals, newest first, and
/// then the arguments.
pub struct EndScope<Args: Locals, L: Layout> {
    pub(crate) frame: Frame<Args>,
    pub(crate) oldest: usize,
    pub(crate) layout: PhantomData<L>,
}

impl<Args: Locals, L: Layout> Drop for EndScope<Args, L> {
    #[inline(always)]
    fn drop(&mut self) {
        let (Frame { first, args, locals }, oldest) = (&self.frame, self.oldest);
        let _args = EndOnDrop { locals: *args, first: *first, oldest };
        // SAFETY: it is made only for a live frame, where those scopes end.
        unsafe { L::Locals::end(locals.cast(), first.offset(Args::COUNT), oldest) }
    }
}
