//! A macro that we do not know can only read a kept local.

use coro_core::async_fn;
use std::future::ready;

macro_rules! bump {
    ($count:expr) => {
        $count += 1
    };
}

macro_rules! give_up {
    ($error:expr) => {
        return Err($error)
    };
}

macro_rules! list {
    ($item:expr) => {
        vec![$item]
    };
}

#[async_fn]
async fn changes(totals: &mut (u32, u32), _name: String) {
    ready(totals.1).await;
    bump!(totals.0);
}

#[async_fn]
async fn moves_in_a_statement(error: String, is_late: bool) -> Result<(), String> {
    if ready(is_late).await {
        give_up!(error);
    }
    Ok(())
}

#[async_fn]
async fn moves_into_its_value(name: String) -> Vec<String> {
    ready(&name).await;
    list![name]
}

#[async_fn]
async fn moves_a_local_into_its_value() -> usize {
    let name = ready(String::new()).await;
    ready(&name).await;
    let names = list![name];
    names.len()
}

fn main() {}
