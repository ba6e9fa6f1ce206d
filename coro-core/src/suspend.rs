//! The two ways to suspend. `#[async_fn]` replaces each call, so these bodies are only errors. It
//! leaves one call with `@imported`, which uses the import and proves that the macro is ours.

/// Waits for anything that is `IntoFuture`, and gives its output. It is `.await`, for an
/// [`#[async_fn]`](crate::async_fn).
#[macro_export]
macro_rules! await_task {
    (@imported) => {
        ()
    };
    ($($future:tt)*) => {
        ::core::compile_error!(
            "`await_task!` works only when written directly in a function marked `#[async_fn]`"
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
    ($($nothing:tt)*) => {
        ::core::compile_error!(
            "`yield_now!` works only when written directly in a function marked `#[async_fn]`"
        )
    };
}
