//! `#[tokio::main]` on a function with parameters has made a block that we cannot replace.

use coro::async_fn;

#[tokio::main(flavor = "current_thread")]
#[async_fn]
async fn serve(port: u16) -> u16 {
    std::future::ready(port).await
}

#[async_fn]
#[tokio::main(flavor = "current_thread")]
async fn greet(name: &str) {
    println!("{name}");
}

fn main() {}
