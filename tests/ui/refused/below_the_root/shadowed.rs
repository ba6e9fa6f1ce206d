//! The parent's `next!` hides that of the root, so only `pause!` is refused.

#[coro_core::async_fn]
async fn reads() -> u8 {
    pause!();
    next!()
}
