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
pub(crate) mod join;
#[cfg(feature = "alloc")]
mod join_all;
mod pair;
pub(crate) mod select;
pub(crate) mod tokio;
pub(crate) mod watch;

pub use futures_util::FutureExt;
#[cfg(feature = "alloc")]
pub use join_all::{join_all, try_join_all};
pub use select::race;
