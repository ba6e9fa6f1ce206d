//! The root's `println!` is switched off, so only `pause!` is refused.

#[coro_core::async_fn]
async fn prints() {
    println!("{}", std::future::ready(1).await);
    pause!();
}
