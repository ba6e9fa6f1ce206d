//! What is borrowed through a reference lives longer than the temporary or local that holds the reference.

use super::async_fn;
use crate::support::*;

struct Table(Vec<u32>);

impl Table {
    fn rows(&mut self) -> &mut [u32] {
        &mut self.0
    }

    #[async_fn]
    async fn first(&mut self) -> &mut u32 {
        let row = &mut self.rows()[0];
        later(()).await;
        row
    }

    #[async_fn]
    async fn find(&mut self) -> Option<&mut u32> {
        self.rows().get_mut(later(1).await)
    }
}

#[async_fn]
async fn limit() -> &'static u32 {
    let limit = &const { 1 << 10 };
    later(()).await;
    limit
}

pub fn main() {
    let mut table = Table(vec![4, 5]);
    run(table.first());
    run(table.find());
    run(limit());
}
