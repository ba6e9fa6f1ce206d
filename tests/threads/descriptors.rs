//! A dropped pool closes its descriptors, whatever outlives it.

use std::process::Command;
use std::sync::mpsc;
use std::{env, fs};

use coro_core::threads::Pool;
use coro_core::time::sleep;

use crate::support::{hold, ms, own_waker, poll_once};

#[test]
fn handles_wakers_and_sleeps_keep_no_descriptor_of_a_dropped_pool() {
    // The count is the whole process's, so the test runs itself again, alone.
    if env::var_os("CORO_TEST_ALONE").is_none() {
        let mut alone = Command::new(env::current_exe().unwrap());
        let output = alone.arg("keep_no_descriptor").env("CORO_TEST_ALONE", "1").output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        return assert!(printed.contains("ok. 1 passed"), "{printed}");
    }
    let open = || fs::read_dir("/proc/self/fd").unwrap().count();
    let before = open();
    let pool = Pool::new(2);
    let (sender, receiver) = mpsc::channel();
    let mut finished = pool.spawn(async move {
        let mut nap = Box::pin(sleep(ms(3_600_000)));
        assert!(poll_once(&mut nap).await.is_pending());
        sender.send((own_waker().await, nap)).unwrap();
    });
    pool.block_on(&mut finished).unwrap();
    let _kept = (finished, pool.spawn(hold(())), pool.handle(), receiver.recv().unwrap());
    assert!(open() > before);
    drop(pool);
    assert_eq!(open(), before);
}
