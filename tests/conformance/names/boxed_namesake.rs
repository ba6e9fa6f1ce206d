//! A function boxes a call to another module's function of the same name, which is not recursion.

use super::{async_fn, await_task};
use crate::support::*;

mod disk {
    pub async fn flush(blocks: u8) -> bool {
        crate::support::later(blocks > 2).await
    }
}

#[async_fn]
fn flush(blocks: u8) -> &'static str {
    if await_task!(Box::pin(disk::flush(blocks))) { "slow" } else { "quick" }
}

pub fn main() {
    run(require_send(flush(3)));
}
