//! `Ok` is missing around the result.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause_with(_: &str) {}

mod native {
    use super::*;

    async fn parse(text: String) -> Result<u32, std::num::ParseIntError> {
        pause_with(&text).await;
        let number: u32 = text.parse()?;
        number
    }
}

#[async_fn]
fn parse(text: String) -> Result<u32, std::num::ParseIntError> {
    await_task!(pause_with(&text));
    let number: u32 = text.parse()?;
    number
}

fn main() {}
