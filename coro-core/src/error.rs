//! Gives the error types of the default features their messages.
//!
//! `thiserror` would do that too, but a cold build would wait for a second procedural macro.

/// Implements `Display` and `Error`, given a message for each pattern.
macro_rules! impl_error {
    ($name:ident $(<$T:ident>)? { $($case:pat => $message:literal),+ $(,)? }) => {
        impl$(<$T>)? core::fmt::Display for $name$(<$T>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(match self {
                    $($case => $message,)+
                })
            }
        }

        impl$(<$T>)? core::error::Error for $name$(<$T>)? {}
    };
}
pub(crate) use impl_error;
