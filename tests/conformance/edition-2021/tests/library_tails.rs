//! Before edition 2024, a block cannot change what a macro in its tail reads, unless we know that macro.

use std::future::ready;

use coro_core::{async_fn, block_on};
use serde_json::{Value, json};

#[async_fn]
async fn changed() -> Option<Value> {
    let mut list = vec![1];
    ready(&list).await;
    let next = list.len() + 1;
    list.push(next);
    Some(json!({ "list": list }))
}

#[async_fn]
async fn declared_twice(waits: bool) -> Value {
    let name = "first";
    let name = format!("{name} and second");
    if waits {
        return json!({ "length": ready(&name).await.len() });
    }
    json!({ "name": name })
}

#[test]
fn json_reads_what_its_block_has_changed() {
    assert_eq!(block_on(changed()), Some(json!({ "list": [1, 2] })));
}

#[test]
fn json_reads_what_its_block_has_declared() {
    assert_eq!(block_on(declared_twice(false)), json!({ "name": "first and second" }));
    assert_eq!(block_on(declared_twice(true)), json!({ "length": 16 }));
}
