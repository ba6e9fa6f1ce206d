//! The traits of `futures` that an `#[async_fn(yields = T)]` implements, so that using one needs no
//! other dependency.
//!
//! ```
//! use std::pin::pin;
//! use coro_core::stream::StreamExt;
//! use coro_core::{async_fn, block_on, yield_now, yield_value};
//!
//! #[async_fn(yields = u32)]
//! fn ticks(count: u32) {
//!     for tick in 0..count {
//!         yield_now!();
//!         yield_value!(tick);
//!     }
//! }
//!
//! assert_eq!(block_on(pin!(ticks(3)).next()), Some(0));
//! assert_eq!(block_on(ticks(3).collect::<Vec<_>>()), [0, 1, 2]);
//! ```

pub use futures_util::stream::{FusedStream, Stream, StreamExt};
