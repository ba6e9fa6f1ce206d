//! A machine that points into itself.
//!
//! Its state holds references to its own slots. No signature can name their lifetime, and rustc
//! requires every lifetime in an `impl Future` to have a name. So the machine's type mentions the
//! state only as the return type of a closure that is never called, the [`Layout`], where the
//! lifetimes are free. Each poll then opens the frame with lifetimes of its own.
//!
//! [`same_types`] joins the two views. It stands in code that cannot be reached, which type
//! inference reads and the borrow checker does not.

use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::ops::{Deref, DerefMut};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::pin::Pin;
use core::task::{Context, Poll};

use super::future::run_step;
use super::{Never, Resumable, ResumePoint, Slot, States};

/// Names the types of a machine's state and slots.
pub trait Layout {
    /// The enum of resume points.
    type State: States;
    /// The slots, as a tree of [`Both`](super::Both) and [`Either`](super::Either).
    type Slots;
}

impl<F: FnOnce() -> (State, Slots), State: States, Slots> Layout for F {
    type State = State;
    type Slots = Slots;
}

/// Makes `State` and `Slots` the types of layout `L`, but for their lifetimes.
pub fn same_types<L: Layout>(_: Never, _: Types<L, L::State, L::Slots>) {}

/// The argument of [`same_types`].
pub struct Types<L, State, Slots>(PhantomData<(L, State, Slots)>);

/// The future of an `#[async_fn]` whose borrows rustc checks in a never-run copy.
#[must_use = "futures do nothing unless you await or poll them"]
pub struct SlottedMachine<L: Layout, Step> {
    /// Drops first: it owns the values in the slots.
    state: L::State,
    slots: Storage<L::Slots>,
    step: Step,
    _pinned: PhantomPinned,
}

struct Storage<Slots>(UnsafeCell<MaybeUninit<Slots>>);

// SAFETY: storage is bare memory. The `Pinned` owners in the state speak for what is in it.
unsafe impl<Slots> Send for Storage<Slots> {}
// SAFETY: as for `Send`.
unsafe impl<Slots> Sync for Storage<Slots> {}
impl<Slots> UnwindSafe for Storage<Slots> {}
impl<Slots> RefUnwindSafe for Storage<Slots> {}

impl<L: Layout, Step> SlottedMachine<L, Step> {
    /// Runs nothing yet. Each poll calls `step` once.
    ///
    /// # Safety
    ///
    /// `_link` calls [`same_types`], and the result is returned as an `impl Future` that captures
    /// every lifetime in `start`.
    #[inline]
    pub unsafe fn new<State, Slots, T>(
        start: State,
        _layout: L,
        _link: impl FnOnce(Types<L, State, Slots>),
        step: Step,
    ) -> Self
    where
        Step: Fn(Frame<'_, L>, &mut Context<'_>) -> Poll<T>,
    {
        Self {
            // SAFETY: the two types differ only in lifetimes.
            state: unsafe { mem::transmute_copy(&ManuallyDrop::new(start)) },
            slots: Storage(UnsafeCell::new(MaybeUninit::uninit())),
            step,
            _pinned: PhantomPinned,
        }
    }
}

impl<L: Layout, Step> Resumable for SlottedMachine<L, Step> {
    fn resume_point(&self) -> ResumePoint {
        self.state.resume_point()
    }
}

impl<L: Layout, Step, T> Future for SlottedMachine<L, Step>
where
    Step: Fn(Frame<'_, L>, &mut Context<'_>) -> Poll<T>,
{
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        // SAFETY: the slots never move, and whoever polls a child promises not to move it.
        let this = unsafe { self.get_unchecked_mut() };
        let slots = this.slots.0.get().cast();
        run_step(&mut this.state, |state| {
            let state = core::ptr::from_mut(state).cast();
            (this.step)(Frame { state, slots, _poll: PhantomData }, cx)
        })
    }
}

/// A machine's state and slots, for the length of one poll.
pub struct Frame<'poll, L> {
    state: *mut (),
    slots: *mut (),
    _poll: PhantomData<(&'poll (), L)>,
}

impl<'poll, L> Frame<'poll, L> {
    /// # Safety
    ///
    /// `_link` calls [`same_types`], and rustc has accepted the never-run copy of the function.
    #[inline(always)]
    pub unsafe fn open<State, Slots>(
        self,
        _link: impl FnOnce(Types<L, State, Slots>),
    ) -> (Opened<State>, Slot<'poll, Slots>) {
        (Opened(self.state.cast()), Slot::at(self.slots.cast()))
    }
}

/// The state of an opened frame.
pub struct Opened<State>(*mut State);

impl<State> Deref for Opened<State> {
    type Target = State;

    #[inline(always)]
    fn deref(&self) -> &State {
        // SAFETY: `Frame::open` got the pointer from a `&mut` that lasts for this poll.
        unsafe { &*self.0 }
    }
}

impl<State> DerefMut for Opened<State> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut State {
        // SAFETY: as in `deref`.
        unsafe { &mut *self.0 }
    }
}

/// With a destructor, the state has to outlive the step's stack. So rustc still rejects a stored
/// borrow of any local that has no slot.
impl<State> Drop for Opened<State> {
    #[inline(always)]
    fn drop(&mut self) {}
}
