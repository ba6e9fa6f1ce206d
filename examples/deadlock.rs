//! Why is my program stuck? Two transfers lock the same accounts in opposite order, and a watchdog
//! prints what every task is waiting for.

use std::rc::Rc;
use std::time::Duration;

use coro_core::sync::Mutex;
use coro_core::time::sleep;
use coro_core::{async_fn, await_task, inspect, spawn, yield_now};

#[derive(Debug)]
struct Account {
    #[expect(dead_code, reason = "only the dump reads it")]
    name: &'static str,
    balance: Mutex<u32>,
}

#[async_fn]
fn transfer(from: Rc<Account>, to: Rc<Account>, amount: u32) {
    let mut source = await_task!(from.balance.lock());
    yield_now!();
    let mut target = await_task!(to.balance.lock());
    *source -= amount;
    *target += amount;
}

#[async_fn]
fn watchdog(patience: Duration) {
    await_task!(sleep(patience));
    print!("Still not done after {patience:?}:\n\n{}", inspect::dump());
    std::process::exit(0);
}

#[async_fn]
fn main() {
    let checking = Rc::new(Account { name: "checking", balance: Mutex::new(100) });
    let savings = Rc::new(Account { name: "savings", balance: Mutex::new(100) });
    let saving = spawn(transfer(Rc::clone(&checking), Rc::clone(&savings), 10));
    let spending = spawn(transfer(savings, checking, 25));
    spawn(watchdog(Duration::from_millis(100)));

    await_task!(saving).expect("saving failed");
    await_task!(spending).expect("spending failed");
    println!("Both transfers went through.");
}
