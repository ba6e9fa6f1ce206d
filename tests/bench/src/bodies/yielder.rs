const YIELDS: u64 = 1000;

#[async_fn]
fn yielder() -> u64 {
    let mut yields = 0;
    while yields < YIELDS {
        yield_now!();
        yields += 1;
    }
    yields
}
