#[async_fn]
fn give(number: u64) -> u64 {
    number
}

#[async_fn]
pub fn spawn_and_join(tasks: u64) -> u64 {
    let handles: Vec<_> = (0..tasks).map(|number| spawn(give(number))).collect();
    let mut sum = 0;
    for handle in handles {
        sum += joined(await_task!(handle));
    }
    assert_eq!(sum, coro_bench::sum_below(tasks));
    tasks
}
