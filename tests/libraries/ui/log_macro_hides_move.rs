//! The closure has to take `pair.0`. With a pointer to `pair` it would outlive what it reads.

use coro::async_fn;

macro_rules! keep {
    ($value:expr) => {
        (Box::new(move || $value) as Box<dyn Fn() -> u8>)()
    };
}

#[async_fn]
async fn report() {
    let mut pair = (1_u8, 2);
    std::future::ready(&mut pair).await;
    log::info!("{:?}", keep!(pair.0));
}

fn main() {}
