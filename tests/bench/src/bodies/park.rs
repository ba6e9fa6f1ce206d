#[async_fn]
pub fn park() {
    crate::PARKED.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    await_task!(std::future::pending::<()>());
}
