//! A machine whose locals stay where they are: a resume point and a context struct, as in C.
//!
//! ```text
//! let text = read(); await_task!(send(&text))  →  text_slot.init(read()); send.start(send(&*text))
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `frame.rs` | Gives a poll the pointers to the locals |
//! | `slot.rs` | A local's address and drop flag |
//! | `layout.rs` | How slots lie beside and over each other |
//! | `boxed.rs` | A child whose type is hidden, for recursion |
//! | `opaque.rs` | A result or an item whose type is an `impl Trait` |
//! | `method.rs` | Lets rustc decide whether a call consumes its receiver |
//! | `part.rs`, `stack_copy.rs` | Moving a field out of a slot, before the last suspension and after it |
//! | `lend.rs`, `capture.rs` | What a closure borrows from a slot, and what a `move` closure takes |

pub(super) mod boxed;
pub(super) mod capture;
pub(super) mod frame;
pub(super) mod layout;
pub(super) mod lend;
pub(super) mod method;
pub(super) mod opaque;
pub(super) mod part;
pub(super) mod slot;
pub(super) mod stack_copy;

use core::cell::UnsafeCell;
use core::fmt;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::pin::Pin;
use core::task::{Context, Poll};

use crate::machine::point::{has_ended, is_in, resume_point};
use crate::machine::{
    Arguments, DropFlag, EndScope, Fields, Frame, Layout, Locals, Polled, Protocol, Resumable,
    ResumePoint, States, Steppable, debug,
};

/// The states of a machine in place.
///
/// # Safety
///
/// It is an enum without fields, and `START`, `finished()` and `panicked()` are three of its variants.
pub unsafe trait InPlaceStates: States {
    /// The state before the first poll.
    const START: Self;
}

/// The machine of a function that borrows its locals. It has `FLAGS` bytes of drop flags.
///
/// `Twin` is the type of the lowered twin, which decides whether the machine is `Send`.
#[must_use = "futures do nothing unless you await or poll them"]
pub struct InPlace<
    const FLAGS: usize,
    State: InPlaceStates,
    Args: Arguments,
    L: Layout,
    Step,
    T,
    Twin,
> {
    /// rustc lays out fields in this order, and stops at a depth of 128 types. This one has no bytes, and
    /// reaches each child through fewer types than `locals` does. So chains of awaits can be longer.
    _children_first: [<L::Locals as Locals>::Shallow; 0],
    #[cfg(feature = "inspect")]
    pub(crate) watched: crate::inspect::watch::Watched,
    state: UnsafeCell<State>,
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
        $($unsafe)? impl<const FLAGS: usize, State: InPlaceStates, Args, L: Layout, Step, T, Twin> $auto
            for InPlace<FLAGS, State, Args, L, Step, T, Twin>
        where
            Twin: $auto,
            Args: Arguments + $auto,
        {
        }
    )*};
}
as_native!(unsafe [Send] unsafe [Sync] [UnwindSafe] [RefUnwindSafe]);

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin>
    InPlace<FLAGS, State, Args, L, Step, T, Twin>
{
    #[inline(always)]
    pub(crate) fn new(args: Args, step: Step) -> Self
    where
        Step: Steps<State, Args, T>,
    {
        const { assert!(Args::COUNT + L::Locals::COUNT <= FLAGS * 8) };
        #[cfg(feature = "inspect")]
        if Step::Protocol::IS_WATCHED {
            crate::inspect::walk::register::<Self>();
        }
        let mut flags = [0; FLAGS];
        (0..Args::COUNT).for_each(|index| flags[index / 8] |= 1 << (index % 8));
        Self {
            _children_first: [],
            #[cfg(feature = "inspect")]
            watched: Default::default(),
            state: UnsafeCell::new(State::START),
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
    fn state(&self) -> &State {
        // SAFETY: only a step changes it, and that has the machine to itself.
        unsafe { &*self.state.get() }
    }

    /// All that changes is in cells and is reached from `&self`. So no pointer into the frame
    /// invalidates another, as a `&mut` to a field would.
    #[inline(always)]
    fn frame(&self) -> Frame<Args> {
        Frame {
            first: DropFlag { flags: self.flags.get().cast(), index: 0 },
            args: self.args.get().cast(),
            locals: self.locals.get().cast(),
        }
    }

    #[inline(always)]
    fn arguments(&self) -> Args::Places {
        let Frame { args, first, .. } = self.frame();
        // SAFETY: the flags of the arguments come first.
        unsafe { Args::places(args, first) }
    }
}

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin> Future
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, T, Protocol = Polled>,
{
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        Steppable::step(self, cx)
    }
}

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin> Steppable
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, T>,
{
    type Protocol = Step::Protocol;
    type Output = T;

    #[inline(always)]
    fn step(self: Pin<&mut Self>, cx: &mut <Step::Protocol as Protocol>::Context<'_>) -> Poll<T> {
        // SAFETY: nothing is moved out of the machine but what the function itself moves.
        let this = unsafe { self.get_unchecked_mut() };
        #[cfg(feature = "inspect")]
        if Step::Protocol::IS_WATCHED {
            return crate::inspect::watch::Described::step_watched(this, |this| this.resume(cx));
        }
        this.resume(cx)
    }

    #[inline(always)]
    fn is_finished(&self) -> bool {
        is_in(self.state(), State::finished())
    }
}

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin> fmt::Debug
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, T>,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug::print(self, f, |fields| {
            self.read(|step, frame, args, state| step.show(frame, args, state, fields))
        })
    }
}

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin>
    InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, T>,
{
    /// Lends the frame to a closure that only reads it.
    pub(crate) fn read(&self, body: impl FnOnce(&Step, Frame<Args>, Args::Places, &State)) {
        body(&self.step, self.frame(), self.arguments(), self.state());
    }

    #[inline(always)]
    fn resume(&self, cx: &mut <Step::Protocol as Protocol>::Context<'_>) -> Poll<T> {
        let finish = Finish(self);
        // SAFETY: the caller has the machine to itself, and `finish` waits until the step has ended.
        let state = unsafe { &mut *self.state.get() };
        // If a local's destructor panics, native async leaks the result, and so do we.
        let poll = ManuallyDrop::new(self.step.step(self.frame(), self.arguments(), state, cx));
        if poll.is_pending() {
            mem::forget(finish);
        } else {
            drop(finish);
            // SAFETY: the step has returned, so nothing else uses the state.
            unsafe { self.state.get().write(State::finished()) };
        }
        ManuallyDrop::into_inner(poll)
    }
}

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin> Drop
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
{
    /// Inlined after the last poll of a child, it comes to nothing.
    #[inline]
    fn drop(&mut self) {
        if is_in(self.state(), State::START) {
            // SAFETY: the body has not begun. Native async then drops its arguments first to last.
            unsafe { self.args.get_mut().assume_init_drop() }
        } else if !has_ended(self.state()) {
            drop(Finish(self));
        }
    }
}

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin> Resumable
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
{
    fn resume_point(&self) -> ResumePoint {
        resume_point(self.state())
    }

    #[inline]
    fn has_ended(&self) -> bool {
        has_ended(self.state())
    }
}

/// A step closure, whichever of the types in `output.rs` it returns.
pub trait Steps<State, Args: Arguments, T> {
    /// How the machine is resumed.
    type Protocol: Protocol;

    /// Runs the machine to its next suspension.
    fn step(
        &self,
        frame: Frame<Args>,
        args: Args::Places,
        state: &mut State,
        cx: &mut <Self::Protocol as Protocol>::Context<'_>,
    ) -> Poll<T>;

    /// Prints the locals, under `debug`.
    fn show(&self, _: Frame<Args>, _: Args::Places, _: &State, fields: &mut Fields<'_, '_>) {
        fields.omit();
    }

    /// Shows a dump the locals and the child.
    #[cfg(feature = "inspect")]
    fn describe(
        &self,
        _: Frame<Args>,
        _: Args::Places,
        _: &State,
        _: &mut crate::machine::Visitor<'_, '_>,
    ) {
    }
}

/// The one way out, for `return`, `?`, a panic and cancellation. It drops the locals that are
/// alive, newest first. An awaited child is always the newest.
struct Finish<
    'a,
    const FLAGS: usize,
    State: InPlaceStates,
    Args: Arguments,
    L: Layout,
    Step,
    T,
    Twin,
>(&'a InPlace<FLAGS, State, Args, L, Step, T, Twin>);

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin> Drop
    for Finish<'_, FLAGS, State, Args, L, Step, T, Twin>
{
    #[inline]
    fn drop(&mut self) {
        // SAFETY: it is a machine whose step is not running.
        unsafe { self.0.state.get().write(State::panicked()) };
        drop(EndScope::<Args, L> { frame: self.0.frame(), oldest: 0, layout: PhantomData });
    }
}
