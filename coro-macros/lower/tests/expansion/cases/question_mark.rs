use std::num::ParseIntError;

use coro_core::{async_fn, yield_now};

#[async_fn]
pub fn double(text: &str) -> Result<u32, ParseIntError> {
    let number: u32 = text.parse()?;
    yield_now!();
    Ok(number * 2)
}
