#[async_fn]
pub fn count(limit: u64) -> u64 {
    let mut sum = 0;
    for step in 0..limit {
        sum += step;
        yield_now!();
    }
    sum
}

#[async_fn]
pub fn large(limit: u64) -> u64 {
    let mut bytes = [0u8; 4096];
    let mut sum = 0;
    for step in 0..limit {
        bytes[step as usize % 4096] ^= 1;
        sum += step;
        yield_now!();
    }
    sum + bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>()
}

#[async_fn]
fn under_one(limit: u64) -> u64 {
    await_task!(count(limit)) + 1
}

#[async_fn]
fn under_two(limit: u64) -> u64 {
    await_task!(under_one(limit)) + 1
}

#[async_fn]
fn under_three(limit: u64) -> u64 {
    await_task!(under_two(limit)) + 1
}

#[async_fn]
pub fn nested(limit: u64) -> u64 {
    await_task!(under_three(limit)) + 1
}
