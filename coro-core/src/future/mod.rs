//! Waiting for several futures in one task.
//!
//! [`join!`](crate::join), [`try_join!`](crate::try_join), [`select!`](crate::select) and [`race`]
//! use no heap. [`FutureExt`] comes from `futures-util`.
//!
//! ```
//! # #[cfg(feature = "std")] {
//! use std::future::ready;
//! use coro_core::future::{FutureExt, join_all};
//!
//! let doubled = (1..=3).map(|n| ready(n).then(|n| ready(n * 2)));
//! assert_eq!(coro_core::block_on(join_all(doubled)), [2, 4, 6]);
//! # }
//! ```

pub(crate) mod coop;
mod fuse;
mod join;
#[cfg(feature = "alloc")]
mod join_all;
mod pair;
mod select;
pub(crate) mod watch;

pub use futures_util::FutureExt;
#[cfg(feature = "alloc")]
pub use join_all::{join_all, try_join_all};
pub use select::race;

/// What `join!`, `try_join!` and `select!` expand to.
pub(crate) mod parts {
    pub use super::join::JoinOrder::{Biased, InTurn};
    pub use super::join::{all_of, both, part, try_all_of, try_part};
    pub use super::select::{biased_first_of, branch, either, first_of, matching_branch, only_if};
}
