//! What a step returns.
//!
//! The body's `?` returns an `Err`, and a step has to return a `Poll`. So a step that may fail
//! returns its result turned inside out, and the machine turns it back:
//!
//! ```text
//! Ready(Ok(x))  ↔  Ok(Ready(x))      Ready(Err(e))  ↔  Err(e)      Pending  ↔  Ok(Pending)
//! ```
//!
//! A macro of the user's may hide a `return`. That must not be able to return `Pending`, since the
//! state would not have changed. So such a step returns a type that only the machine's own code
//! makes.
//!
//! | Step | Returns |
//! | --- | --- |
//! | In place | [`Stepped`] |
//! | By value | A `Poll<T>`, or a sealed one if it calls a macro that we do not know |
//! | With `?` or `bail!` | [`Fallible::Transposed`] |

use core::ops::ControlFlow;
use core::task::Poll;

/// The result of a step of a function that returns `T`.
pub trait StepOutput<T> {
    /// The result of the poll.
    fn into_poll(self) -> Poll<T>;
}

impl<T> StepOutput<T> for Poll<T> {
    #[inline(always)]
    fn into_poll(self) -> Poll<T> {
        self
    }
}

/// `Poll`, as a step in place returns it. A `return` inside a macro gives none, and its error prints this name
/// as advice.
pub enum PollOrWriteTheReturnOutsideItsMacro<T> {
    /// The function has returned this.
    Ready(T),
    /// It has suspended.
    Pending,
}

// rustc would print this name in errors if it were public.
pub(super) use PollOrWriteTheReturnOutsideItsMacro as Stepped;

impl<T> StepOutput<T> for Stepped<T> {
    #[inline(always)]
    fn into_poll(self) -> Poll<T> {
        match self {
            Self::Ready(value) => Poll::Ready(value),
            Self::Pending => Poll::Pending,
        }
    }
}

/// A `Poll` that only the machine can write. A `return` inside a macro cannot, and its error prints this name
/// as advice.
pub struct WriteTheReturnOutsideItsMacro<T>(Poll<T>);

use WriteTheReturnOutsideItsMacro as Sealed;

/// Wraps the result of a function that calls macros which we do not know.
#[inline(always)]
pub fn seal<T>(poll: Poll<T>) -> Sealed<T> {
    Sealed(poll)
}

impl<T> StepOutput<T> for Sealed<T> {
    #[inline(always)]
    fn into_poll(self) -> Poll<T> {
        self.0
    }
}

/// A return type that `?` works with.
#[diagnostic::on_unimplemented(
    message = "the `?` operator can only be used in a function that returns `Result` or `Option`",
    label = "this function returns `{Self}`"
)]
pub trait Fallible: Sized {
    /// `Poll<Self>`, with the failure outermost.
    type Transposed: StepOutput<Self>;

    #[doc(hidden)]
    fn transpose(poll: Poll<Self>) -> Self::Transposed;
}

/// [`Fallible::Transposed`] read backwards. A `return Err(..)` inside a macro then tells the step what an `impl Trait`
/// result is, as it tells the twins.
pub trait TransposeOf<T> {}

/// Wraps the result of a function that may fail early.
#[inline(always)]
pub fn transpose<T: Fallible>(poll: Poll<T>) -> T::Transposed {
    T::transpose(poll)
}

macro_rules! fallible {
    ($([$($param:ident),*] $output:ty => $transposed:ty, $success:path, $($failure:tt)::+ $(($error:ident))?;)*) => {$(
        impl<$($param),*> Fallible for $output {
            type Transposed = $transposed;

            #[inline(always)]
            fn transpose(poll: Poll<Self>) -> $transposed {
                match poll {
                    Poll::Pending => $success(Sealed(Poll::Pending)),
                    Poll::Ready($success(value)) => $success(Sealed(Poll::Ready(value))),
                    Poll::Ready($($failure)::+ $(($error))?) => $($failure)::+ $(($error))?,
                }
            }
        }

        impl<$($param),*> TransposeOf<$output> for $transposed {}

        impl<$($param),*> StepOutput<$output> for $transposed {
            #[inline(always)]
            fn into_poll(self) -> Poll<$output> {
                match self {
                    $success(Sealed(poll)) => poll.map($success),
                    $($failure)::+ $(($error))? => Poll::Ready($($failure)::+ $(($error))?),
                }
            }
        }
    )*};
}

fallible! {
    [T, E] Result<T, E> => Result<Sealed<T>, E>, Ok, Err(error);
    [T] Option<T> => Option<Sealed<T>>, Some, None;
    [T, B] ControlFlow<B, T> => ControlFlow<B, Sealed<T>>, ControlFlow::Continue, ControlFlow::Break(value);
}

/// It is no `Result`, so that rustc can tell the function's result from what its step returns.
impl<T, E> Fallible for Poll<Result<T, E>> {
    type Transposed = Poll<Result<Sealed<Self>, E>>;

    fn transpose(poll: Poll<Self>) -> Self::Transposed {
        Poll::Ready(Ok(Sealed(poll)))
    }
}

impl<T, E> TransposeOf<Poll<Result<T, E>>> for Poll<Result<Sealed<Poll<Result<T, E>>>, E>> {}

impl<T, E> StepOutput<Poll<Result<T, E>>> for Poll<Result<Sealed<Poll<Result<T, E>>>, E>> {
    fn into_poll(self) -> Poll<Poll<Result<T, E>>> {
        match self {
            Poll::Ready(Ok(Sealed(poll))) => poll,
            Poll::Ready(Err(error)) => Poll::Ready(Poll::Ready(Err(error))),
            Poll::Pending => Poll::Ready(Poll::Pending),
        }
    }
}

/// The type `!`, which stable Rust does not let us write after `Output =`.
pub type Never = <fn() -> ! as Returns>::Output;

/// Names the result of a function.
pub trait Returns {
    /// The result.
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}
