//! How a `#[context]` parameter gets from the caller of a step to the arms.
//!
//! ```text
//! step_with(machine, &mut link)  →  |.., &mut WithContext(ref mut cx, lent)| {
//!                                       let (link, link_slot) = lent.whole::<&mut Link>();
//! ```
//!
//! A context borrows anew at each step, and no type parameter can stand for "a `&mut Link` of any
//! lifetime". A function pointer can say that. So a machine's type has `C = fn(&mut Link)`, and the value
//! travels as an address.
//!
//! *context-fits*: a `ContextRef<C>` points at a value that a `C` could be called with.

use core::marker::PhantomData;
use core::mem;
use core::pin::Pin;
use core::ptr::{self, NonNull};
use core::task::{Context, Poll};

use super::{
    Arguments, DropFlag, Exchange, Pinning, Polled, Protocol, Slot, Steppable, Yielding, Yields,
    never,
};
use crate::protothread::{Contextual, NeedsContext, StepWith};

/// The address of the context, for the length of one step.
pub struct ContextRef<'step, C> {
    value: NonNull<()>,
    _borrow: PhantomData<&'step mut ()>,
    _type: PhantomData<fn(C) -> C>,
}

impl<C> Copy for ContextRef<'_, C> {}

impl<C> Clone for ContextRef<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A context is a reference or is `Copy`, so nothing reads its drop flag.
const NO_FLAG: DropFlag = DropFlag { flags: ptr::null_mut(), index: 0 };

impl ContextRef<'_, ()> {
    /// For a machine that takes none. No function is a `()`, so no machine can read it.
    pub(crate) const NONE: Self =
        Self { value: NonNull::dangling(), _borrow: PhantomData, _type: PhantomData };
}

impl<'step, C> ContextRef<'step, C> {
    #[inline(always)]
    pub(crate) fn new<V>(value: &'step mut V) -> Self
    where
        C: FnOnce(V),
    {
        Self { value: NonNull::from(value).cast(), _borrow: PhantomData, _type: PhantomData }
    }

    /// By value, the same context for a child. `value` reborrows what [`lend_to`](Self::lend_to) gave.
    #[inline(always)]
    pub fn again<V>(self, value: &mut V) -> ContextRef<'_, C>
    where
        C: FnOnce(V),
    {
        ContextRef::new(value)
    }

    /// By value, runs the step.
    ///
    /// # Safety
    ///
    /// `step` takes the context for every lifetime, as a closure does whose parameter has a written type.
    /// Nothing else reads this `ContextRef`.
    #[inline(always)]
    pub unsafe fn lend_to<V, R>(self, step: impl FnOnce(V) -> R) -> R
    where
        C: FnOnce(V),
    {
        // SAFETY: context-fits, and the value has no destructor.
        step(unsafe { self.value.cast::<V>().read() })
    }

    /// In place, a pointer to the context and a slot that lies over it.
    ///
    /// # Safety
    ///
    /// The step does to the slot what the twins do to their context, and never assigns to it.
    #[inline(always)]
    pub unsafe fn whole<V>(self) -> (*mut V, Slot<V>)
    where
        C: FnOnce(V),
    {
        let ptr = self.value.cast().as_ptr();
        (ptr, Slot { ptr, flag: NO_FLAG })
    }

    /// As [`whole`](Self::whole), for each of several contexts.
    ///
    /// # Safety
    ///
    /// As for [`whole`](Self::whole).
    #[inline(always)]
    pub unsafe fn fields<V: Arguments>(self) -> V::Places
    where
        C: FnOnce(V),
    {
        // SAFETY: context-fits.
        unsafe { V::places(self.value.cast().as_ptr(), NO_FLAG) }
    }
}

/// The protocol `P`, with a context `C` beside what that brings.
pub struct Lending<C, P = Polled>(PhantomData<fn(C) -> C>, PhantomData<P>);

/// What a step is given under [`Lending`]: its usual `cx`, and the context.
pub struct WithContext<'a, C, Cx>(pub Cx, pub ContextRef<'a, C>);

impl<C, P: Protocol> Protocol for Lending<C, P> {
    type Context<'a> = WithContext<'a, C, P::Context<'a>>;
    type Pinned<State> = P::Pinned<State>;
    const IS_WATCHED: bool = P::IS_WATCHED;
}

impl<C, P: Yielding> Yielding for Lending<C, P> {
    type Port = P::Port;
    const PORT: P::Port = P::PORT;
}

#[diagnostic::do_not_recommend]
impl<M: Steppable<Protocol = Lending<C, Polled<K>>>, C, K: Pinning> Contextual for M {
    type Context = C;
    type Output = M::Output;

    #[inline(always)]
    fn step_lent(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        context: ContextRef<'_, C>,
    ) -> Poll<M::Output> {
        self.step(&mut WithContext(Context::from_waker(cx.waker()), context))
    }
}

#[diagnostic::do_not_recommend]
impl<M: Steppable<Protocol = Lending<C, Yields<Y, R>>>, C, Y, R> Contextual<Yields<Y, R>> for M {
    type Context = C;
    type Output = M::Output;

    #[inline(always)]
    fn step_lent(
        self: Pin<&mut Self>,
        cx: &mut Exchange<Y, R>,
        context: ContextRef<'_, C>,
    ) -> Poll<M::Output> {
        let empty = Exchange { input: None, item: None };
        let mut both = WithContext(mem::replace(cx, empty), context);
        let poll = self.step(&mut both);
        *cx = both.0;
        poll
    }
}

/// What a function with a context may await.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a future", label = "it is awaited here")]
pub trait IntoChild {
    /// What its parent keeps and polls.
    type Child;
    /// The value of the await.
    type Output;

    /// As `IntoFuture::into_future`.
    fn into_child(self) -> Self::Child;
}

#[diagnostic::do_not_recommend]
impl<F: IntoFuture> IntoChild for F {
    type Child = F::IntoFuture;
    type Output = F::Output;

    #[inline(always)]
    #[track_caller]
    fn into_child(self) -> F::IntoFuture {
        self.into_future()
    }
}

impl<M: Contextual> IntoChild for NeedsContext<M> {
    type Child = Self;
    type Output = M::Output;

    #[inline(always)]
    fn into_child(self) -> Self {
        self
    }
}

/// The twin of [`Slot::start_child`].
pub fn into_child<F>(operand: impl IntoChild<Child = F>) -> F {
    operand.into_child()
}

/// Gives the twins the `C` of their machine. If they wrote its type again, a `use` could give that another
/// meaning, and rustc would infer the lifetime of a `Box<dyn Trait>`, which in a signature is `'static`.
pub struct ContextType<C>(pub(super) PhantomData<fn(C) -> C>);

impl<C> Copy for ContextType<C> {}

impl<C> Clone for ContextType<C> {
    fn clone(&self) -> Self {
        *self
    }
}

/// Lets a twin await a child that takes the context `C`, or none.
pub fn given_context<C, F: StepWith<C>>(_: ContextType<C>, child: F) -> GivenContext<F, F::Output> {
    GivenContext(child, PhantomData)
}

/// The result of [`given_context`].
#[derive(Debug)]
pub struct GivenContext<F, T>(F, PhantomData<fn() -> T>);

impl<F, T> Future for GivenContext<F, T> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<T> {
        never()
    }
}

/// How the lowered twin takes its context, first and around each suspension.
pub fn lent_by<'a, L: Lender<'a>>(_lender: &'a mut L) -> L::Context {
    never()
}

/// A context may be gone after the step, or may outlive the machine. So the lowered twin is checked
/// twice, with one lender for each.
pub trait Lender<'a> {
    /// The value of the context.
    type Context;
}

/// Whatever borrows from this context keeps the lender borrowed, and so cannot cross a suspension. `F` is
/// `fn(&mut ()) -> &mut Link`.
pub struct PerStep<F, C>(PhantomData<fn(F) -> F>, ContextType<C>);

impl<'a, F: FnOnce(&'a mut ()) -> V, V, C: FnOnce(V)> Lender<'a> for PerStep<F, C> {
    type Context = V;
}

/// Makes that lender.
pub fn per_step<F, C>(context: ContextType<C>) -> PerStep<F, C> {
    PerStep(PhantomData, context)
}

/// This context has the lifetimes of a closure's parameter, so no borrow of a local can be stored in it.
pub struct Lasting<V>(PhantomData<fn(V) -> V>);

impl<V> Lender<'_> for Lasting<V> {
    type Context = V;
}

/// Takes the type of that parameter.
pub fn lasting<V, C: FnOnce(V)>(_: ContextType<C>, _parameter: &V) -> Lasting<V> {
    Lasting(PhantomData)
}

/// A context that is not written as a `&mut`.
#[diagnostic::on_unimplemented(
    message = "a context is a reference or a `Copy` value, and `{Self}` is neither",
    label = "lend it with `&` or `&mut`"
)]
pub trait CopiedContext {}

#[diagnostic::do_not_recommend]
impl<T: Copy> CopiedContext for T {}

/// Proves that a parent and its child may each have a copy of a context.
pub fn copied_context<T: CopiedContext>() {}
