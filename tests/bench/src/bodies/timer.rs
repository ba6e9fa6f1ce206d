#[async_fn]
fn sleeper(number: u64) -> u64 {
    await_task!(sleep(std::time::Duration::from_millis(1 + number % 20)));
    number
}

#[async_fn]
pub fn timers(tasks: u64) -> u64 {
    let handles: Vec<_> = (0..tasks).map(|number| spawn(sleeper(number))).collect();
    let mut sum = 0;
    for handle in handles {
        sum += joined(await_task!(handle));
    }
    assert_eq!(sum, coro_bench::sum_below(tasks));
    tasks
}
