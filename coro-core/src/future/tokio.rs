//! What `tokio::select!` does beyond ours, once `#[async_fn]` has rewritten it.
//!
//! When a task has spent tokio's budget, that `select!` polls no branch. Otherwise a loop could go on for ever
//! with a branch that is always ready and spends no budget.

use core::pin::Pin;
use core::task::{Context, Poll, ready};

use pin_project_lite::pin_project;

use super::select::{Branches, Select};
use super::watch::{Walk, Walked, walked};

/// Declares a function that asks the user's version of tokio for its budget. The inner import wins, and a
/// glob may bring nothing, so a tokio without that function gets [`poll_budget_available`].
#[doc(hidden)]
#[macro_export]
macro_rules! __tokio_budget {
    ($name:ident) => {
        fn $name(cx: &mut ::core::task::Context<'_>) -> ::core::task::Poll<()> {
            use $crate::machine::poll_budget_available;
            {
                use ::tokio::macros::support::*;
                poll_budget_available(cx)
            }
        }
    };
}

/// Before version 1.44, tokio's `select!` ignores the budget.
pub fn poll_budget_available(_: &mut Context<'_>) -> Poll<()> {
    Poll::Ready(())
}

pin_project! {
    /// Made by [`within_budget`].
    pub struct WithinBudget<Budget, F> {
        budget: Budget,
        #[pin]
        select: F,
    }
}

/// Polls `select` only while `budget` is ready.
pub fn within_budget<Budget: Fn(&mut Context<'_>) -> Poll<()>, List: Branches, Otherwise>(
    budget: Budget,
    select: Select<List, Otherwise>,
) -> WithinBudget<Budget, Select<List, Otherwise>> {
    walked(WithinBudget { budget, select })
}

impl<Budget: Fn(&mut Context<'_>) -> Poll<()>, F: Future> Future for WithinBudget<Budget, F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        ready!((this.budget)(cx));
        this.select.poll(cx)
    }
}

impl<Budget, F: Walked> Walked for WithinBudget<Budget, F> {
    fn walk(&self, walk: &mut Walk<'_>) {
        self.select.walk(walk);
    }
}
