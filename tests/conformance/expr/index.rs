//! A suspension inside an index leaves the indexed value in place, for reads and writes.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn grid() -> ([[u32; 2]; 2], String) {
    let mut cells = [[1, 2], [3, 4]];
    cells[await_task!(later(1))][note("column", 0)] = note("value", 30);
    cells[0][0] = cells[1][0] + cells[await_task!(later(1))][note("column", 1)];
    let text = String::from("resume");
    let part = text[1..await_task!(later(4))].to_uppercase();
    (cells, part + &text)
}

pub fn main() {
    run(grid());
}
