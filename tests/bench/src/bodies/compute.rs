/// Arithmetic that the compiler cannot skip.
#[async_fn]
fn piece() -> u64 {
    (0..PIECE).map(std::hint::black_box).sum()
}

const PIECE: u64 = 50_000;

#[async_fn]
pub fn compute(tasks: u64) -> u64 {
    let handles: Vec<_> = (0..tasks).map(|_| spawn(piece())).collect();
    for handle in handles {
        assert_eq!(joined(await_task!(handle)), coro_bench::sum_below(PIECE));
    }
    tasks
}
