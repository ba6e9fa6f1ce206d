//! A long chain of awaits builds within rustc's default limits.

use coro_core::{async_fn, block_on};

/// Callers come first, so rustc meets the outermost machine before it has laid out any other.
macro_rules! chain {
    ($last:ident) => {
        #[async_fn]
        async fn $last(text: &str) -> usize {
            text.len()
        }
    };
    ($name:ident $next:ident $($rest:ident)*) => {
        #[async_fn]
        async fn $name(text: &str) -> usize {
            let longer = format!("{text}.");
            $next(&longer).await
        }
        chain!($next $($rest)*);
    };
}

#[test]
fn twenty_eight_functions_await_each_other() {
    assert_eq!(block_on(a0("")), 27);
}

chain!(a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9 c0 c1 c2 c3 c4 c5 c6 c7);
