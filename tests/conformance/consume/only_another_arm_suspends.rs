//! A pattern leaves a part behind, in an arm that does not suspend.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn accept(is_ok: bool) {
    match if is_ok { Ok((Loud("socket"), Loud("address"))) } else { Err(Loud("error")) } {
        Ok((socket, _)) => socket.touch(),
        Err(_) => yield_now!(),
    }
}

pub fn main() {
    run(accept(true));
    run(accept(false));
}
