//! Proves that a name means what the macro took it for.

/// What the macro takes some names to mean, each in a module of its own. Beside a glob import of
/// that, the name is ambiguous if the user's scope has another meaning for it.
#[allow(missing_docs, non_snake_case)]
pub mod standard {
    macro_rules! meanings {
        ($($(#[$condition:meta])? $($path:ident)::+ => $($name:ident)*;)*) => {$(
            meanings!(@each [$($condition)?] [$($path)::+] $($name)*);
        )*};
        (@each $condition:tt $path:tt $($name:ident)*) => { $(meanings!(@one $condition $path $name);)* };
        (@one [$($condition:meta)?] [$($path:tt)*] $name:ident) => {
            pub mod $name {
                $(#[$condition])?
                pub use $($path)*::$name;
            }
        };
    }

    meanings! {
        core => assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne format_args;
        core => cfg concat env file include_bytes include_str line module_path option_env stringify;
        core::mem => offset_of;
        core => matches todo unimplemented unreachable write writeln;
        core::option::Option => None Some;
        core::pin => pin;
        core::ptr => addr_of addr_of_mut;
        core::result::Result => Err Ok;
        #[cfg(feature = "alloc")] alloc => format vec;
        #[cfg(feature = "std")] std => dbg eprint eprintln print println;
    }
}

/// The type of a local, in the proof that a `use` does not hide it. The error prints this name as advice.
pub struct RenameThisLocalSinceAUseHidesIt;

/// The type that a kept local's name has where no macro may use it, or declare it, out of our sight. The error
/// prints this name as advice.
#[derive(Clone, Copy)]
pub struct RebindOrRenameThisLocalSinceAMacroHidesIt;

/// What an expansion calls that type.
pub type KeptLocal = RebindOrRenameThisLocalSinceAMacroHidesIt;

/// What our own `join!`, `try_join!` and `select!` give when they are asked who they are.
pub struct Ours;

/// Stops the build unless `module` is the root of its crate, where `main` is the program's own.
pub const fn check_main(module: &str) {
    let mut rest = module.as_bytes();
    while let [first, later @ ..] = rest {
        assert!(
            *first != b':',
            "write `#[async_fn(future)]` on a `main` that is not the program's"
        );
        rest = later;
    }
}
