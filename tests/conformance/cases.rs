//! Makes a test of each case.

/// Declares every case's file as a module of `$side`, with `$macros` in reach as `super::*`.
macro_rules! compile_with {
    ($side:ident, $macros:path, $($folder:ident { $($(#[$only:meta])? $case:ident)* })*) => {
        #[path = "."]
        #[allow(dead_code, unused_variables, unused_assignments, reason = "values only drop")]
        #[allow(clippy::all, reason = "the cases spell out awkward code on purpose")]
        mod $side {
            use $macros as under_test;

            $(pub mod $folder {
                #[allow(unused_imports, reason = "a folder may need only some")]
                use super::under_test::{async_fn, await_task, generator, yield_now, yield_value};
                $($(#[$only])? pub mod $case;)*
            })*
        }
    };
}

macro_rules! cases {
    ($coro:path; $($folder:ident { $($(#[$only:meta])? $case:ident)* })*) => {
        compile_with!(native, coro_native, $($folder { $($(#[$only])? $case)* })*);
        compile_with!(lowered, $coro, $($folder { $($(#[$only])? $case)* })*);

        $(mod $folder {
            $($(#[$only])?
            #[test]
            fn $case() {
                crate::compare::Case {
                    test: concat!(stringify!($folder), "::", stringify!($case)),
                    native: crate::native::$folder::$case::main,
                    lowered: crate::lowered::$folder::$case::main,
                }
                .check();
            })*
        })*

        const LISTED: &[&str] = &[$($(concat!(stringify!($folder), "/", stringify!($case), ".rs"),)*)*];
    };
}
