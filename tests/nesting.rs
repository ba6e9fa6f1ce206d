//! Code just inside the nesting limit compiles and runs. `ui/refused/too_deep.rs` is past it.

use coro_core::{async_fn, await_task, block_on};

/// Defines `$name` with `$body` put through `$wrap` once for each `x`, times eight.
macro_rules! deep {
    ($name:ident, $wrap:ident, $($times:tt)*) => {
        $wrap!($name [$($times)*] await_task!(std::future::ready(1)));
    };
}

macro_rules! wrapper {
    ($d:tt $wrap:ident($inner:ident) $($eight_times:tt)*) => {
        macro_rules! $wrap {
            ($d name:ident [] $d($d body:tt)*) => {
                #[async_fn]
                #[allow(unused_braces, unused_parens, clippy::all)]
                fn $d name() -> i32 { $d($d body)* }
            };
            ($d name:ident [x $d($d more:tt)*] $d($d $inner:tt)*) => {
                $wrap!($d name [$d($d more)*] $($eight_times)*);
            };
        }
    };
}

wrapper!($ blocks(inner) {{{{{{{{ $($inner)* }}}}}}}});
wrapper!($ sums(inner) $($inner)* + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1);
wrapper!($ calls(inner) Clone::clone(&(((((($($inner)*))))))));

deep!(in_blocks, blocks, x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x);
deep!(in_sums, sums, x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x);
deep!(in_calls, calls, x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x);

#[test]
fn two_hundred_and_fifty_levels_work() {
    assert_eq!(block_on(in_blocks()), 1);
    assert_eq!(block_on(in_sums()), 249);
    assert_eq!(block_on(in_calls()), 1);
}
