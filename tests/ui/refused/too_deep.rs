//! Past the limit there is an error, and no stack overflow.

use coro_core::async_fn;

macro_rules! nest {
    ([] $($body:tt)*) => {
        #[async_fn]
        fn deep() -> i32 { $($body)* }
    };
    ([$_:tt $($more:tt)*] $($body:tt)*) => {
        nest!([$($more)*] $($body)* $($body)*);
    };
}

nest!([x x x x x x x x x x x x] - 1);

fn main() {}
