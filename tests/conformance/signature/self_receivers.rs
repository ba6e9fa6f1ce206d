//! Methods take `&self`, `&mut self` and `self`, and the elided result borrows from `self`.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Account {
    owner: Loud,
    balance: u32,
}

impl Account {
    #[async_fn]
    fn owner(&self, _hint: &str) -> &Loud {
        yield_now!();
        &self.owner
    }

    #[async_fn]
    fn deposit(&mut self, amount: u32) {
        self.balance += await_task!(later(amount));
    }

    #[async_fn]
    fn close(self) -> u32 {
        yield_now!();
        self.balance
    }
}

pub fn main() {
    let mut account = Account { owner: Loud("ada"), balance: 1 };
    run(account.owner("hint"));
    run(account.deposit(4));
    run(account.close());
}
