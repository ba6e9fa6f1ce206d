//! A machine whose locals stay where they are: a resume point and a context struct, as in C.
//!
//! Its slots hold references to each other. No signature can name their lifetime, and rustc
//! requires every lifetime in an `impl Future` to have a name. So the machine's type mentions the
//! locals only as the result of a closure that is never called, the [`Layout`], where lifetimes are
//! free. Each poll then opens the frame with lifetimes of its own.
//!
//! [`Types::link`] joins the two views. It stands in code that cannot be reached, which type inference
//! reads and the borrow checker does not.

use core::cell::UnsafeCell;
use core::fmt;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::pin::Pin;
use core::task::{Context, Poll};

use super::point::{End, Tag};
use super::{
    DropFlag, EndOnDrop, Fields, Locals, Never, Polled, Protocol, Resumable, ResumePoint, Slot,
    Slots, States, Steppable, after_end, debug,
};

/// Names the types of a machine's locals.
pub trait Layout {
    /// Their memory.
    type Locals: Locals;
}

impl<F: FnOnce() -> L, L: Locals> Layout for F {
    type Locals = L;
}

/// Joins a layout with the locals of an opened frame.
pub struct Types<L, Locals>(PhantomData<(L, Locals)>);

impl<L, Locals> Types<L, Locals> {
    /// Makes them the same, but for their lifetimes.
    pub fn link(self, _: Never)
    where
        L: Layout<Locals = Locals>,
    {
    }
}

/// The machine of a function that borrows its locals. It has `FLAGS` bytes of drop flags.
///
/// `Twin` is the type of the lowered twin, which decides whether the machine is `Send`.
#[must_use = "futures do nothing unless you await or poll them"]
pub struct InPlace<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin> {
    #[cfg(feature = "inspect")]
    watched: crate::inspect::watch::Watched<()>,
    /// After the end it holds a tag that is no variant.
    state: UnsafeCell<MaybeUninit<State>>,
    flags: UnsafeCell<[u8; FLAGS]>,
    args: UnsafeCell<MaybeUninit<Args>>,
    locals: UnsafeCell<MaybeUninit<L::Locals>>,
    step: Step,
    _pinned: PhantomPinned,
    _output: PhantomData<fn() -> T>,
    _twin: PhantomData<*const Twin>,
}

macro_rules! as_native {
    ($($($unsafe:ident)? [$auto:ident])*) => {$(
        // SAFETY: between polls the machine holds what the twin would, or else its arguments.
        $($unsafe)? impl<const FLAGS: usize, State: States, Args, L: Layout, Step, T, Twin> $auto
            for InPlace<FLAGS, State, Args, L, Step, T, Twin>
        where
            Twin: $auto,
            Args: Locals + $auto,
        {
        }
    )*};
}
as_native!(unsafe [Send] unsafe [Sync] [UnwindSafe] [RefUnwindSafe]);

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin>
    InPlace<FLAGS, State, Args, L, Step, T, Twin>
{
    #[inline(always)]
    pub(super) fn new(args: Args, step: Step) -> Self {
        const { assert!(Args::COUNT + L::Locals::COUNT <= FLAGS * 8) };
        #[cfg(feature = "inspect")]
        crate::inspect::machines::register::<Self>();
        let (mut state, mut flags) = (MaybeUninit::uninit(), [0; FLAGS]);
        // SAFETY: it is a local of that type.
        unsafe { Tag::<State>::START.write(state.as_mut_ptr()) };
        (0..Args::COUNT).for_each(|index| flags[index / 8] |= 1 << (index % 8));
        Self {
            #[cfg(feature = "inspect")]
            watched: crate::inspect::watch::Watched::new(),
            state: UnsafeCell::new(state),
            flags: UnsafeCell::new(flags),
            args: UnsafeCell::new(MaybeUninit::new(args)),
            locals: UnsafeCell::new(MaybeUninit::uninit()),
            step,
            _pinned: PhantomPinned,
            _output: PhantomData,
            _twin: PhantomData,
        }
    }

    #[inline(always)]
    fn tag(&self) -> Tag<State> {
        // SAFETY: `new` wrote one.
        unsafe { Tag::read(self.state.get().cast()) }
    }

    /// All that changes is in cells and is reached from `&self`. So no pointer into the frame
    /// invalidates another, as a `&mut` to a field would.
    #[inline(always)]
    fn frame(&self) -> Frame<State, Args, L> {
        Frame {
            state: self.state.get().cast(),
            first: DropFlag { flags: self.flags.get().cast(), index: 0 },
            args: self.args.get().cast(),
            locals: self.locals.get().cast(),
            _layout: PhantomData,
        }
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin> Future
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, L, T, Protocol = Polled>,
{
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        Steppable::step(self, cx)
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin> Steppable
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, L, T>,
{
    type Protocol = Step::Protocol;
    type Output = T;

    #[inline(always)]
    fn step(self: Pin<&mut Self>, cx: &mut <Step::Protocol as Protocol>::Context<'_>) -> Poll<T> {
        // SAFETY: nothing is moved out of the machine but what the function itself moves.
        let this = unsafe { self.get_unchecked_mut() };
        #[cfg(feature = "inspect")]
        if Step::Protocol::IS_WATCHED {
            use crate::inspect::watch::Watched;
            return Watched::around(this, |this| &mut this.watched, |this| this.resume(cx));
        }
        this.resume(cx)
    }

    #[inline(always)]
    fn is_finished(&self) -> bool {
        self.tag().is_finished()
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin> fmt::Debug
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, L, T>,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: the enum has no fields. An opened frame borrows it mutably, so that gets a copy.
        let mut state = unsafe { self.state.get().read() };
        let frame = Frame { state: state.as_mut_ptr(), ..self.frame() };
        // SAFETY: as in `resume`.
        let args = unsafe { Args::Slots::at(frame.args, frame.first) };
        debug::print(self, f, |fields| self.step.show(frame, args, fields))
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin>
    InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, L, T>,
{
    #[inline(always)]
    fn resume(&self, cx: &mut <Step::Protocol as Protocol>::Context<'_>) -> Poll<T> {
        if self.tag().has_ended() {
            after_end(self.frame().state);
        }
        let frame = self.frame();
        let (state, finish) = (frame.state, Finish(self));
        // SAFETY: the flags of the arguments come first.
        let args = unsafe { Args::Slots::at(frame.args, frame.first) };
        // If a local's destructor panics, native async leaks the result, and so do we.
        let poll = ManuallyDrop::new(self.step.step(frame, args, cx));
        if poll.is_pending() {
            mem::forget(finish);
        } else {
            drop(finish);
            // SAFETY: the step has returned, so nothing else uses the state.
            unsafe { Tag::of_end(End::Finished).write(state) };
        }
        ManuallyDrop::into_inner(poll)
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin> Drop
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
{
    fn drop(&mut self) {
        #[cfg(feature = "inspect")]
        self.watched.hide();
        if self.tag().0 == Tag::<State>::START.0 {
            // SAFETY: the body has not begun. Native async then drops its arguments first to last.
            unsafe { self.args.get_mut().assume_init_drop() }
        } else if !self.tag().has_ended() {
            drop(Finish(self));
        }
    }
}

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin> Resumable
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
{
    fn resume_point(&self) -> ResumePoint {
        self.tag().resume_point()
    }

    #[inline]
    fn has_ended(&self) -> bool {
        self.tag().has_ended()
    }
}

/// A step closure, whichever of the types in `output.rs` it returns.
pub trait Steps<State, Args: Locals, L, T> {
    /// How the machine is resumed.
    type Protocol: Protocol;

    /// Runs the machine to its next suspension.
    fn step(
        &self,
        frame: Frame<State, Args, L>,
        args: Args::Slots,
        cx: &mut <Self::Protocol as Protocol>::Context<'_>,
    ) -> Poll<T>;

    /// Prints the locals, under `debug`.
    fn show(&self, _frame: Frame<State, Args, L>, _args: Args::Slots, fields: &mut Fields<'_, '_>) {
        fields.omit();
    }
}

/// The one way out, for `return`, `?`, a panic and cancellation: drops what is alive, newest first.
/// A child is always the newest.
struct Finish<'a, const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin>(
    &'a InPlace<FLAGS, State, Args, L, Step, T, Twin>,
);

impl<const FLAGS: usize, State: States, Args: Locals, L: Layout, Step, T, Twin> Drop
    for Finish<'_, FLAGS, State, Args, L, Step, T, Twin>
{
    #[inline]
    fn drop(&mut self) {
        // SAFETY: it is a machine whose step is not running.
        unsafe {
            let Frame { state, first, args, locals, .. } = self.0.frame();
            let _args = EndOnDrop { locals: args, first, oldest: 0 };
            Tag::of_end(End::Panicked).write(state);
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
    /// Gives the opened frame, the state, and the slots of the locals.
    ///
    /// # Safety
    ///
    /// `_link` calls [`Types::link`], and the step does to the slots what the twin does to its locals.
    #[inline(always)]
    pub unsafe fn open<'poll, S: Slots>(
        self,
        _link: impl FnOnce(Types<L, S::Locals>),
    ) -> (Opened<Args, S::Locals>, &'poll mut State, S) {
        let Self { state, first, args, locals, .. } = self;
        let locals = locals.cast();
        // SAFETY: the link has made `S::Locals` the type of the machine's memory, and the step has
        // the state to itself.
        unsafe {
            (
                Opened { args, locals, first, _owns: PhantomData },
                &mut *state,
                S::at(locals, first.offset(Args::COUNT)),
            )
        }
    }
}

/// A frame whose locals have their types.
pub struct Opened<Args, L> {
    args: *mut Args,
    locals: *mut L,
    first: DropFlag,
    _owns: PhantomData<L>,
}

impl<Args: Locals, L: Locals> Opened<Args, L> {
    /// Ends `oldest` and every newer local when the result drops.
    ///
    /// # Safety
    ///
    /// Their scopes end there.
    #[inline(always)]
    pub unsafe fn scope<T>(&self, oldest: Slot<T>) -> (EndOnDrop<L>, EndOnDrop<Args>) {
        let (first, oldest) = (self.first, oldest.flag.index);
        (
            EndOnDrop { locals: self.locals, first: first.offset(Args::COUNT), oldest },
            EndOnDrop { locals: self.args, first, oldest },
        )
    }
}

/// With a destructor, the types of the slots have to outlive the step's stack. So rustc rejects a
/// stored borrow of anything that has no slot.
impl<Args, L> Drop for Opened<Args, L> {
    #[inline(always)]
    fn drop(&mut self) {}
}
