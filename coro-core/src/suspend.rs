//! The ways to suspend. `#[async_fn]` replaces each call, so most of these bodies are only errors. It
//! leaves one call with `@imported`, which uses the import and proves that the macro is ours. For an
//! editor it leaves each call, with `@stand_in` and an expression of the right type.

/// Waits for anything that is `IntoFuture`, and gives its output. It is `.await`, for an
/// [`#[async_fn]`](crate::async_fn).
#[macro_export]
macro_rules! await_task {
    (@imported) => {
        ()
    };
    (@stand_in $($call:tt)*) => {
        $($call)*
    };
    ($($future:tt)*) => {
        ::core::compile_error!(
            "`await_task!` works only when written directly in a function marked `#[async_fn]`; \
             a macro that waits has to become such a function"
        )
    };
}

/// Lets other tasks run: wakes this task, and is `Pending` once. It works in an
/// [`#[async_fn]`](crate::async_fn).
#[macro_export]
macro_rules! yield_now {
    (@imported) => {
        ()
    };
    (@stand_in $($call:tt)*) => {
        $($call)*
    };
    ($($nothing:tt)*) => {
        ::core::compile_error!(
            "`yield_now!` works only when written directly in a function marked `#[async_fn]`; \
             a macro that waits has to become such a function"
        )
    };
}

/// Hands a value to the caller of a [`#[generator]`](macro@crate::generator) or of an
/// `#[async_fn(yields = T)]`, and suspends. Its own value is the input of the next resume.
///
/// `yield_value!()` yields `()`.
#[macro_export]
macro_rules! yield_value {
    (@imported) => {
        ()
    };
    (@stand_in $($call:tt)*) => {
        $($call)*
    };
    ($($value:tt)*) => {
        ::core::compile_error!(
            "`yield_value!` works only when written directly in a function marked \
             `#[generator(yields = T)]` or `#[async_fn(yields = T)]`"
        )
    };
}

/// Suspends until a condition holds. If it already does, nothing happens. It works in an
/// [`#[async_fn]`](crate::async_fn) and in native async.
///
/// **`wait_until!(condition)` spins.** The task stays ready and looks again on each of its turns, so
/// the thread never sleeps. That suits a machine that is stepped by hand. On a paused clock it looks
/// once for each virtual millisecond.
///
/// `wait_until!(condition, notify)` parks, and looks again when that `sync::Notify` is notified.
///
/// ```
/// use std::cell::Cell;
/// use coro_core::{async_fn, block_on, join, sync::Notify, wait_until};
///
/// #[async_fn]
/// fn open(is_unlocked: &Cell<bool>, changed: &Notify) {
///     wait_until!(is_unlocked.get(), changed);
/// }
///
/// let (is_unlocked, changed) = (Cell::new(false), Notify::new());
/// let unlock = async {
///     is_unlocked.set(true);
///     changed.notify_waiters();
/// };
/// block_on(async { join!(open(&is_unlocked, &changed), unlock) });
/// ```
#[macro_export]
macro_rules! wait_until {
    (@imported) => {
        ()
    };
    (@stand_in $($call:tt)*) => {
        $($call)*
    };
    ($condition:expr $(,)?) => {
        while !$condition {
            $crate::machine::a_macro_that_waits_has_to_become_an_async_fn!($crate::machine::spin_once())
        }
    };
    ($condition:expr, $notify:expr $(,)?) => {
        while !$condition {
            $crate::machine::a_macro_that_waits_has_to_become_an_async_fn!($crate::sync::Notify::notified(&$notify))
        }
    };
}

/// The `.await` of our macros in native async. If a macro of the user's hides one in an `#[async_fn]`, rustc
/// says that the function is not `async`, and prints the name by which this was called, as advice.
#[doc(hidden)]
#[macro_export]
macro_rules! __native_await {
    ($future:expr) => {
        $future.await
    };
}
