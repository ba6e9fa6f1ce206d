//! An ordinary `async fn`, with one line added. `cargo expand --example native` shows its machine.

use coro_core::{async_fn, block_on};

async fn fetch(page: &str) -> String {
    format!("the text of {page}")
}

#[async_fn]
async fn total_length(pages: &[&str]) -> usize {
    let mut total = 0;
    for page in pages {
        total += fetch(page).await.len();
    }
    total
}

fn main() {
    println!("{} bytes", block_on(total_length(&["home", "about"])));
}
