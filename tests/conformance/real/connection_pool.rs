//! A pooled connection goes back to the pool on success, on error and on cancellation.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::cell::RefCell;

struct Pool {
    idle: RefCell<Vec<u32>>,
}

struct Lease<'a> {
    pool: &'a Pool,
    id: u32,
}

impl Pool {
    #[async_fn]
    fn acquire(&self) -> Lease<'_> {
        loop {
            yield_now!();
            let Some(id) = self.idle.borrow_mut().pop() else { continue };
            break Lease { pool: self, id };
        }
    }
}

impl Lease<'_> {
    #[async_fn]
    fn execute(&mut self, statement: &str) -> Result<usize, String> {
        println!("connection {}: {statement}", self.id);
        yield_now!();
        if statement.contains("nobody") { Err(format!("failed: {statement}")) } else { Ok(1) }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        println!("release {}", self.id);
        self.pool.idle.borrow_mut().push(self.id);
    }
}

#[async_fn]
fn transfer(pool: &Pool, from: &str, to: &str) -> Result<usize, String> {
    let mut lease = await_task!(pool.acquire());
    let mut rows = 0;
    for statement in [format!("debit {from}"), format!("credit {to}")] {
        rows += await_task!(lease.execute(&statement))?;
    }
    let mut audit = await_task!(pool.acquire());
    await_task!(audit.execute("audit"))?;
    drop(audit);
    await_task!(lease.execute("commit"))?;
    Ok(rows)
}

pub fn main() {
    let pool = Pool { idle: RefCell::new(vec![1, 2]) };
    sweep(|| transfer(&pool, "ada", "bob"));
    run(transfer(&pool, "ada", "nobody"));
    println!("idle {:?}", pool.idle.borrow());
}
