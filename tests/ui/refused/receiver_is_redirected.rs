//! The machine reaches a receiver after its arguments, which may not point a reference in it elsewhere.

use coro_core::async_fn;
use std::future::ready;

struct Reader<'a> {
    head: &'a (u8,),
}

impl Reader<'_> {
    async fn advance(&mut self) -> u8 {
        self.head = &(9,);
        0
    }
}

#[async_fn]
async fn by_a_method(reader: &mut Reader<'_>) -> u8 {
    reader.head.0.max(reader.advance().await)
}

#[async_fn]
async fn by_an_assignment<'a>(mut lists: &'a mut (Vec<u8>,), next: &'a mut (Vec<u8>,)) {
    lists.0.push({
        lists = next;
        ready(7).await
    });
}

fn main() {}
