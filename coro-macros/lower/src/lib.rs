//! The compiler behind `#[async_fn]`.
