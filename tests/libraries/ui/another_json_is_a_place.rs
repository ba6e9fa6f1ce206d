//! Only the `json!` of `serde_json` is known to be no place, of which `entry` could borrow a copy.

use std::future::ready;

use coro::async_fn;

macro_rules! json {
    ($place:expr) => {
        $place
    };
}

#[async_fn]
async fn first(table: [u8; 2]) -> bool {
    ready(&table).await;
    let [ref entry, _] = json!(table);
    std::ptr::eq(entry, &table[0])
}

fn main() {}
