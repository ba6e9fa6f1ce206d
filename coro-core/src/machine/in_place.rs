//! A machine whose locals stay where they are: a resume point and a context struct, as in C.
//!
//! Its slots hold references to each other. No signature can name their lifetime, and rustc
//! requires every lifetime in an `impl Future` to have a name. So the machine's type mentions the
//! locals only as the result of a closure that is never called, the [`Layout`], where lifetimes are
//! free. Each poll then opens the frame with lifetimes of its own.
//!
//! [`link`] joins the two views. It stands in code that cannot be reached, which type inference
//! reads and the borrow checker does not.

use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::ops::{Deref, DerefMut};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::pin::Pin;
use core::task::{Context, Poll};

use super::point::{End, tag};
use super::{
    DropFlag, EndOnDrop, Locals, Never, Resumable, ResumePoint, Slot, Slots, States, StepOutput,
};

/// Names the types of a machine's locals.
pub trait Layout {
    /// Their memory.
    type Locals: Locals;
}

impl<F: FnOnce() -> L, L: Locals> Layout for F {
    type Locals = L;
}

/// Makes the locals of a frame those of layout `L`, but for their lifetimes.
pub fn link<L: Layout>(_: Never, _: Types<L, L::Locals>) {}

/// The argument of [`link`].
pub struct Types<L, Locals>(PhantomData<(L, Locals)>);

/// The future of an `#[async_fn]` that borrows its locals. It has `FLAGS` bytes of drop flags.
///
/// `Native` is the type of the never-run copy, which decides whether the machine is `Send`.
#[must_use = "futures do nothing unless you await or poll them"]
pub struct InPlace<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Native> {
    state: State,
    flags: UnsafeCell<[u8; FLAGS]>,
    args: UnsafeCell<MaybeUninit<Args>>,
    locals: UnsafeCell<MaybeUninit<L::Locals>>,
    step: Step,
    _types: PhantomData<(PhantomPinned, fn() -> T, *const Native)>,
}

macro_rules! as_native {
    ($($($unsafe:ident)? [$auto:ident])*) => {$(
        // SAFETY: between polls the machine holds what the copy would, or else its arguments.
        $($unsafe)? impl<const FLAGS: usize, State: States, Args, L: Layout, Step, T, Native> $auto
            for InPlace<FLAGS, State, Args, L, Step, T, Native>
        where
            Native: $auto,
            Args: Locals + $auto,
        {
        }
    )*};
}
as_native!(unsafe [Send] unsafe [Sync] [UnwindSafe] [RefUnwindSafe]);

/// A machine that is being put together.
pub struct Builder<const FLAGS: usize, State, Args, L, Step = (), T = ()> {
    start: State,
    args: Args,
    step: Step,
    _types: PhantomData<(L, fn() -> T)>,
}

/// Starts a machine, with its arguments and enough bytes for its drop flags. `_layout` is never called.
#[inline(always)]
pub fn in_place<const FLAGS: usize, State, Args, L>(
    start: State,
    args: Args,
    _flags: [u8; FLAGS],
    _layout: L,
) -> Builder<FLAGS, State, Args, L> {
    Builder { start, args, step: (), _types: PhantomData }
}

impl<const FLAGS: usize, State, Args, L> Builder<FLAGS, State, Args, L> {
    /// Each poll calls `step` once.
    #[inline(always)]
    pub fn step<Step, Output: StepOutput<T>, T>(
        self,
        step: Step,
    ) -> Builder<FLAGS, State, Args, L, Step, T>
    where
        Step: Fn(Frame<State, Args, L>, &mut Context<'_>) -> Output,
    {
        Builder { start: self.start, args: self.args, step, _types: PhantomData }
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T>
    Builder<FLAGS, State, Args, L, Step, T>
{
    /// Gives rustc the function as it was written. `copy` is never called.
    #[inline(always)]
    pub fn checked_by<Native: Future<Output = T>>(
        self,
        copy: impl FnOnce(Args) -> Native,
    ) -> InPlace<FLAGS, State, Args, L, Step, T, Native> {
        self.loosely_checked_by(copy)
    }

    /// For an `impl Trait` result, whose closures have other types in the copy.
    #[inline(always)]
    pub fn loosely_checked_by<Native>(
        self,
        _copy: impl FnOnce(Args) -> Native,
    ) -> InPlace<FLAGS, State, Args, L, Step, T, Native> {
        const { assert!(Args::COUNT + L::Locals::COUNT <= FLAGS * 8) };
        let mut flags = [0; FLAGS];
        (0..Args::COUNT).for_each(|index| flags[index / 8] |= 1 << (index % 8));
        InPlace {
            state: self.start,
            flags: UnsafeCell::new(flags),
            args: UnsafeCell::new(MaybeUninit::new(self.args)),
            locals: UnsafeCell::new(MaybeUninit::uninit()),
            step: self.step,
            _types: PhantomData,
        }
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Native>
    InPlace<FLAGS, State, Args, L, Step, T, Native>
{
    #[inline(always)]
    fn frame(&mut self) -> Frame<State, Args, L> {
        Frame {
            state: &raw mut self.state,
            first: DropFlag { flags: self.flags.get().cast(), index: 0 },
            args: self.args.get().cast(),
            locals: self.locals.get().cast(),
            _layout: PhantomData,
        }
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Native, Output> Future
    for InPlace<FLAGS, State, Args, L, Step, T, Native>
where
    Step: Fn(Frame<State, Args, L>, &mut Context<'_>) -> Output,
    Output: StepOutput<T>,
{
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        // SAFETY: nothing is moved out of the machine but what the function itself moves.
        let this = unsafe { self.get_unchecked_mut() };
        let frame = this.frame();
        let finish = Finish(Frame { ..frame });
        let state = frame.state;
        // If a local's destructor panics, native async leaks the result, and so do we.
        let poll = ManuallyDrop::new((this.step)(frame, cx).into_poll());
        if poll.is_pending() {
            mem::forget(finish);
        } else {
            drop(finish);
            // SAFETY: the step has returned, so nothing else uses the state.
            unsafe { state.write(End::Finished.state()) };
        }
        ManuallyDrop::into_inner(poll)
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Native> Drop
    for InPlace<FLAGS, State, Args, L, Step, T, Native>
{
    fn drop(&mut self) {
        if tag(&self.state) == 0 {
            // SAFETY: the body has not begun. Native async then drops its arguments first to last.
            unsafe { self.args.get_mut().assume_init_drop() }
        } else if tag(&self.state) < State::LINES.2.len() {
            drop(Finish(self.frame()));
        }
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Native> Resumable
    for InPlace<FLAGS, State, Args, L, Step, T, Native>
{
    fn resume_point(&self) -> ResumePoint {
        self.state.resume_point()
    }
}

/// The one way out, for `return`, `?`, a panic and cancellation: drops what is alive, newest first.
/// A child is always the newest.
struct Finish<State: States, Args: Locals, L: Layout>(Frame<State, Args, L>);

impl<State: States, Args: Locals, L: Layout> Drop for Finish<State, Args, L> {
    #[inline]
    fn drop(&mut self) {
        let Frame { state, first, args, locals, .. } = self.0;
        let _args = EndOnDrop { locals: args, first, oldest: 0 };
        // SAFETY: the frame is that of a machine whose step is not running.
        unsafe {
            state.write(End::Panicked.state());
            L::Locals::end(locals.cast(), first.offset(Args::COUNT), 0);
        }
    }
}

/// A machine's memory, for the length of one poll.
pub struct Frame<State, Args, L> {
    state: *mut State,
    first: DropFlag,
    args: *mut Args,
    locals: *mut (),
    _layout: PhantomData<L>,
}

impl<State, Args: Locals, L> Frame<State, Args, L> {
    /// Gives the state, and the slots of the arguments and of the locals.
    ///
    /// # Safety
    ///
    /// `_link` calls [`link`], and the step does to the slots what the copy does to its locals.
    #[inline(always)]
    pub unsafe fn open<A: Slots<Locals = Args>, S: Slots>(
        self,
        _link: impl FnOnce(Types<L, S::Locals>),
    ) -> (Opened<State, S::Locals>, A, S) {
        let (locals, first) = (self.locals.cast(), self.first.offset(Args::COUNT));
        let opened = Opened { state: self.state, locals, first, _owns: PhantomData };
        // SAFETY: `link` has made `S::Locals` the type of the machine's memory.
        unsafe { (opened, A::at(self.args, self.first), S::at(locals, first)) }
    }
}

/// The state of an opened frame.
pub struct Opened<State, L> {
    state: *mut State,
    locals: *mut L,
    first: DropFlag,
    _owns: PhantomData<L>,
}

impl<State, L: Locals> Opened<State, L> {
    /// Ends `oldest` and every newer local when the result drops.
    ///
    /// # Safety
    ///
    /// Their scopes end there.
    #[inline(always)]
    pub unsafe fn scope<T>(&self, oldest: Slot<T>) -> EndOnDrop<L> {
        EndOnDrop { locals: self.locals, first: self.first, oldest: oldest.flag.index }
    }
}

impl<State, L> Deref for Opened<State, L> {
    type Target = State;

    #[inline(always)]
    fn deref(&self) -> &State {
        // SAFETY: the step has the state to itself.
        unsafe { &*self.state }
    }
}

impl<State, L> DerefMut for Opened<State, L> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut State {
        // SAFETY: as in `deref`.
        unsafe { &mut *self.state }
    }
}

/// With a destructor, the types of the slots have to outlive the step's stack. So rustc rejects a
/// stored borrow of anything that has no slot.
impl<State, L> Drop for Opened<State, L> {
    #[inline(always)]
    fn drop(&mut self) {}
}
