use std::cell::Cell;
use std::task::{Context, Waker};

use coro_core::{async_fn, yield_now};

struct Connection;

impl Drop for Connection {
    fn drop(&mut self) {
        println!("  connection closed");
    }
}

/// Money that has left one account. Dropping it pays it into `payee`.
struct InFlight<'a> {
    payee: &'a Cell<u32>,
    amount: u32,
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.payee.set(self.payee.get() + self.amount);
    }
}

#[async_fn]
fn transfer(from: &Cell<u32>, to: &Cell<u32>, amount: u32) {
    let _connection = Connection;
    from.set(from.get() - amount);
    let mut money = InFlight { payee: from, amount };
    yield_now!();
    money.payee = to;
}

fn main() {
    let mut cx = Context::from_waker(Waker::noop());
    for polls in 0..=2 {
        println!("polls before the drop: {polls}");
        let (from, to) = (Cell::new(100), Cell::new(0));
        let mut future = Box::pin(transfer(&from, &to, 30));
        for _ in 0..polls {
            println!("  {:?}", future.as_mut().poll(&mut cx));
        }
        drop(future);
        println!("  {} + {} = {}", from.get(), to.get(), from.get() + to.get());
    }
}
