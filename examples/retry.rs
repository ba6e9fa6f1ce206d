//! Retries a request that may hang, with a timeout for each attempt and a growing pause between
//! them. Then cancels a whole retry from outside.

use coro_core::time::{Duration, Elapsed, sleep, timeout};
use coro_core::{async_fn, await_task, spawn};

const PATIENCE: Duration = Duration::from_millis(20);
const MAX_ATTEMPTS: u32 = 4;

/// Cancelling a future drops its locals, so cleaning up needs no code of its own.
struct Connection(u32);

impl Drop for Connection {
    fn drop(&mut self) {
        println!("  connection {} closed", self.0);
    }
}

/// A pretend server, which hangs on the first `hangs` attempts.
#[async_fn]
fn request(attempt: u32, hangs: u32) -> &'static str {
    let _connection = Connection(attempt);
    println!("  connection {attempt} opened");
    if attempt <= hangs {
        await_task!(sleep(Duration::MAX));
    }
    "200 OK"
}

#[async_fn]
fn retry(hangs: u32) -> Result<&'static str, Elapsed> {
    let mut backoff = Duration::from_millis(10);
    for attempt in 1..MAX_ATTEMPTS {
        match await_task!(timeout(PATIENCE, request(attempt, hangs))) {
            Ok(reply) => return Ok(reply),
            Err(error) => println!("  {error}; trying again in {backoff:?}"),
        }
        await_task!(sleep(backoff));
        backoff *= 2;
    }
    await_task!(timeout(PATIENCE, request(MAX_ATTEMPTS, hangs)))
}

#[async_fn]
fn main() {
    println!("A server that recovers:");
    println!("  result: {:?}", await_task!(retry(2)));

    println!("A server that does not, and a user who will not wait:");
    let task = spawn(retry(u32::MAX));
    await_task!(sleep(PATIENCE / 2));
    task.abort();
    let cancelled = await_task!(task).is_err_and(|error| error.is_cancelled());
    println!("  cancelled: {cancelled}");
}
