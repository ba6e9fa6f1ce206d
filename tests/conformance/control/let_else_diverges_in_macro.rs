//! The `else` block of a `let` awaits, and only a macro makes it diverge.

use super::{async_fn, await_task};
use crate::support::*;

macro_rules! give_up {
    ($code:expr) => {
        return Err($code)
    };
}

#[async_fn]
fn split(line: &str) -> Result<(&str, &str), usize> {
    let _guard = Loud("guard");
    let Some(pair) = line.split_once('=') else {
        let _report = Loud("report");
        let column = await_task!(later(line.len()));
        give_up!(column);
    };
    Ok(pair)
}

pub fn main() {
    run(split("depth=3"));
    run(split("depth"));
}
