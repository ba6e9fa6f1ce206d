//! How a combinator shows its futures to dumps and recordings. Without `inspect` all of it is empty.

#![cfg_attr(not(feature = "inspect"), allow(dead_code))]

#[cfg(feature = "inspect")]
pub(crate) use crate::inspect::{
    branch::WatchedBranch,
    walk::{Walk, Walked, register},
};
#[cfg(not(feature = "inspect"))]
pub(crate) use empty::{Walk, Walked, WatchedBranch, register};

/// Names a branch.
#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub(crate) combinator: &'static str,
    pub(crate) written: Written,
    /// The type of its future.
    pub(crate) awaits: &'static str,
}

impl Label {
    #[inline(always)]
    pub(crate) fn of<F>(_future: &F, combinator: &'static str, written: Written) -> Self {
        // Without the feature, the names of types stay out of the program.
        let awaits =
            if const { cfg!(feature = "inspect") } { core::any::type_name::<F>() } else { "" };
        Self { combinator, written, awaits }
    }
}

/// Where a branch stands in the source.
#[derive(Clone, Copy)]
pub(crate) enum Written {
    /// A macro's operand.
    Text(&'static str),
    Argument(usize),
    /// An item of the only argument.
    Item(usize),
}

/// Gives `future` back, and lets a dump walk into it.
#[inline(always)]
pub(crate) fn walked<F: Walked>(future: F) -> F {
    register::<F>();
    future
}

impl core::fmt::Debug for WatchedBranch {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("..")
    }
}

#[cfg(not(feature = "inspect"))]
mod empty {
    use core::marker::PhantomData;
    use core::task::{Context, Poll};

    pub(crate) trait Walked {
        fn walk(&self, walk: &mut Walk<'_>);
    }

    pub struct Walk<'a>(PhantomData<&'a ()>);

    impl Walk<'_> {
        pub(crate) fn child<F>(&mut self, _future: &F) {}

        pub(crate) fn children<'f, F: 'f>(&mut self, _futures: impl IntoIterator<Item = &'f F>) {}
    }

    #[inline(always)]
    #[allow(clippy::extra_unused_type_parameters)]
    pub(crate) fn register<F: Walked>() {}

    pub(crate) struct WatchedBranch;

    impl WatchedBranch {
        #[inline(always)]
        pub(crate) fn new(_label: super::Label) -> Self {
            Self
        }

        #[inline(always)]
        pub(crate) fn poll<T>(
            &mut self,
            _position: usize,
            cx: &mut Context<'_>,
            poll: impl FnOnce(&mut Context<'_>) -> Poll<T>,
        ) -> Poll<T> {
            poll(cx)
        }
    }
}
