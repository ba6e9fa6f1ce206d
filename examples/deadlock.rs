//! Why is my program stuck? Two transfers lock the same accounts in opposite order, and a watchdog
//! prints what every task is waiting for.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use coro_core::time::sleep;
use coro_core::{async_fn, await_task, inspect, spawn, yield_now};
use futures_util::lock::{Mutex, MutexGuard};

struct Account {
    name: &'static str,
    balance: Mutex<u32>,
}

impl Account {
    fn open(name: &'static str) -> Rc<Self> {
        Rc::new(Self { name, balance: Mutex::new(100) })
    }
}

impl fmt::Debug for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// An account that one task has to itself.
struct Locked<'a> {
    name: &'static str,
    balance: MutexGuard<'a, u32>,
}

impl fmt::Debug for Locked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Locked({})", self.name)
    }
}

#[async_fn]
fn lock(account: &Account) -> Locked<'_> {
    let balance = await_task!(account.balance.lock());
    Locked { name: account.name, balance }
}

#[async_fn]
fn transfer(from: Rc<Account>, to: Rc<Account>, amount: u32) {
    let mut source = await_task!(lock(&from));
    yield_now!();
    let mut target = await_task!(lock(&to));
    *source.balance -= amount;
    *target.balance += amount;
}

#[async_fn]
fn watchdog(patience: Duration) {
    await_task!(sleep(patience));
    print!("Still not done after {patience:?}:\n\n{}", inspect::dump());
    std::process::exit(0);
}

#[async_fn]
fn main() {
    let checking = Account::open("checking");
    let savings = Account::open("savings");
    let saving = spawn(transfer(Rc::clone(&checking), Rc::clone(&savings), 10));
    let spending = spawn(transfer(savings, checking, 25));
    spawn(watchdog(Duration::from_millis(100)));

    await_task!(saving).expect("saving failed");
    await_task!(spending).expect("spending failed");
    println!("Both transfers went through.");
}
