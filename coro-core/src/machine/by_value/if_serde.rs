//! Picks one of two expansions, since a procedural macro cannot see the features of this crate.

/// Keeps the first block.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ({ $($with:tt)* } else $without:tt) => { $($with)* };
}

/// Keeps the second block.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($with:tt else { $($without:tt)* }) => { $($without)* };
}
