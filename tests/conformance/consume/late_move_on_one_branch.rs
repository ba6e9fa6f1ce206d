//! After the last suspension a branch decides which field moves. The others drop with their owner.

use super::{async_fn, await_task};
use crate::support::*;

struct Wallet {
    cash: Loud,
    card: Loud,
}

impl Wallet {
    #[async_fn]
    fn pay(self, price: u32) -> Option<Loud> {
        let _queue = Loud("queue");
        await_task!(later(&self)).card.touch();
        let _till = Loud("till");
        if price > 100 {
            return Some(self.card);
        }
        if price > 0 {
            drop(self.cash);
        }
        println!("leaving");
        None
    }
}

#[async_fn]
fn choose(first: bool) {
    let pair = (Loud("first"), Loud("second"));
    let _newer = Loud("newer");
    await_task!(later(&pair));
    let chosen = if first { pair.0 } else { pair.1 };
    chosen.touch();
}

pub fn main() {
    for price in [0, 20, 500] {
        run(Wallet { cash: Loud("cash"), card: Loud("card") }.pay(price));
    }
    run(choose(true));
    run(choose(false));
}
