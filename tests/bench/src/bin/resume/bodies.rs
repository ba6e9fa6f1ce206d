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

/// Reads into a buffer and writes it.
#[async_fn]
pub fn copy(limit: u64) -> u64 {
    let mut socket = Socket::new(limit);
    await_task!(echo(&mut socket)).unwrap()
}

#[async_fn]
fn echo(socket: &mut Socket) -> io::Result<u64> {
    let mut buffer = [0; 1024];
    let mut total = 0;
    loop {
        let length = await_task!(socket.read(&mut buffer))?;
        if length == 0 {
            return Ok(total);
        }
        await_task!(socket.write_all(&buffer[..length]))?;
        total += length as u64;
    }
}

#[async_fn]
fn record(log: &mut String, step: u64) -> u64 {
    log.clear();
    yield_now!();
    log.push('.');
    step
}

/// Awaits a function of ours in each round.
#[async_fn]
pub fn calls(limit: u64) -> u64 {
    let mut log = String::new();
    let mut sum = 0;
    for step in 0..limit {
        sum += await_task!(record(&mut log, step));
    }
    sum
}

/// Holds 4 KiB whose size the source does not show.
#[async_fn]
pub fn holds(limit: u64) -> u64 {
    let mut ring = Ring::new();
    for step in 0..limit {
        ring.push(step);
        yield_now!();
    }
    ring.sum()
}
