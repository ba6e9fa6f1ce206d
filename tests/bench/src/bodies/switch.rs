include!("yielder.rs");

#[async_fn]
pub fn switch(tasks: u64) -> u64 {
    let handles: Vec<_> = (0..tasks).map(|_| spawn(yielder())).collect();
    let mut yields = 0;
    for handle in handles {
        yields += joined(await_task!(handle));
    }
    assert_eq!(yields, tasks * YIELDS);
    yields
}
