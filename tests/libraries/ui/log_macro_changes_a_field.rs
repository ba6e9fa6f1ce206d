//! `same!` would read `self` through a reference that is older than the change.

use coro::async_fn;

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

struct Queue(Vec<u8>, ());

impl Queue {
    #[async_fn]
    async fn left(mut self) -> ((), usize) {
        std::future::ready(&self).await;
        ({ log::info!("{:?}", self.0.pop()); }, same!(self.0.len()))
    }
}

fn main() {}
