//! An overflow or a division by zero on a lent local panics at the line of the operator.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn share(stock: u16, reserved: u16, people: u16) -> u16 {
    await_task!(later((&stock, &people)));
    let free = stock - reserved;
    yield_now!();
    free / people
}

pub fn main() {
    std::panic::set_hook(Box::new(|panic| {
        println!("at {:?}", panic.location().map(|place| (place.file(), place.line())));
    }));
    catch(|| run(share(5, 6, 1)));
    catch(|| run(share(6, 5, 0)));
}
