//! A built-in comparison copies its left side before the right side changes it. Any other borrows it.

use super::{async_fn, yield_now};
use crate::support::*;

struct Reader {
    position: u32,
    ids: Vec<u64>,
    name: String,
}

impl Reader {
    async fn advance(&mut self) -> u32 {
        self.ids = vec![9; 64];
        self.position += later(1).await;
        self.position
    }

    async fn name(&self) -> String {
        later(self.name.clone()).await
    }

    #[async_fn]
    async fn compare(&mut self) -> [bool; 3] {
        let is_same = *self.ids.first().unwrap() == u64::from(self.advance().await);
        [is_same, self.position < self.advance().await, self.name == self.name().await]
    }
}

#[async_fn(clone)]
fn by_value(mut number: u32) -> bool {
    number < {
        number += 1;
        yield_now!();
        number
    }
}

pub fn main() {
    run(Reader { position: 0, ids: vec![1], name: "a".into() }.compare());
    run(by_value(1));
}
