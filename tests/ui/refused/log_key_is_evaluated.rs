//! This `debug!` was taken for a log macro, in which `self.id` is short for the field `self.id = self.id`.

use coro_core::async_fn;
use std::future::ready;

macro_rules! debug {
    ($($arguments:tt)*) => {
        println!("{:?}: {}", $($arguments)*)
    };
}

struct Connection {
    id: u32,
}

impl Connection {
    #[async_fn]
    async fn close(&mut self) {
        ready(self.id).await;
        debug!(self.id, "closed");
    }
}

fn main() {}
