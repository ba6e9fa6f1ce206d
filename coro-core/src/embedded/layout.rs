//! Sizes a pool's slots for a future whose type cannot be named. Only `task_pool!` calls this.

use core::alloc::Layout;

/// A function that returns a future. `Arguments` keeps the implementations apart.
pub trait TaskFn<Arguments> {
    type Future: Future;
}

macro_rules! task_fns {
    ($($first:ident $($rest:ident)*)?) => {
        impl<Function, Returned, $($first, $($rest),*)?> TaskFn<($($first, $($rest),*)?)> for Function
        where
            Function: FnOnce($($first, $($rest),*)?) -> Returned,
            Returned: Future,
        {
            type Future = Returned;
        }
        $(task_fns!($($rest)*);)?
    };
}
task_fns!(A B C D E F G H I J K L M N O P);

/// The size and alignment of what the function returns.
pub const fn of_future<Function: TaskFn<Arguments>, Arguments>(_: &Function) -> Layout {
    Layout::new::<Function::Future>()
}

/// `repr(align)` takes no constant parameter, so this trait looks a type up by the number.
pub trait Alignment {
    type Marker;
}

pub struct Align<const BYTES: usize>;

macro_rules! alignments {
    ($($marker:ident $bytes:literal)*) => {$(
        #[repr(align($bytes))]
        pub struct $marker;

        impl Alignment for Align<$bytes> {
            type Marker = $marker;
        }
    )*};
}
alignments!(To1 1 To2 2 To4 4 To8 8 To16 16 To32 32 To64 64 To128 128 To256 256 To512 512);
alignments!(To1024 1024 To2048 2048 To4096 4096);
