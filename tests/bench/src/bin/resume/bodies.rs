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

#[async_fn]
fn checked_fetch(key: u64) -> io::Result<u64> {
    let value = await_task!(fetch(key))?;
    if value == u64::MAX {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok(value)
}

#[async_fn]
fn fetch_all(limit: u64) -> io::Result<u64> {
    let mut sum = 0;
    for key in 0..limit {
        sum += await_task!(checked_fetch(key))?;
    }
    Ok(sum)
}

/// Awaits a function of ours, which awaits a native one, with `?` at both levels.
#[async_fn]
pub fn tries(limit: u64) -> u64 {
    await_task!(fetch_all(limit)).unwrap()
}

/// Keeps three locals that have destructors.
#[async_fn]
pub fn owns(limit: u64) -> u64 {
    let mut name = String::from("job");
    let mut recent = Vec::with_capacity(8);
    let mut sum = Box::new(0);
    for step in 0..limit {
        if recent.len() == 8 {
            recent.clear();
            name.truncate(3);
        }
        recent.push(step);
        name.push('.');
        yield_now!();
        *sum += recent[recent.len() - 1];
    }
    *sum
}

/// Moves the payloads of an enum into the arms that await.
#[async_fn]
pub fn matches(limit: u64) -> u64 {
    let mut inbox = Inbox::new(limit);
    let mut sum = 0;
    loop {
        match await_task!(inbox.receive()) {
            Message::Text(text, number) => {
                await_task!(pause());
                sum += number + text.len() as u64;
            }
            Message::Bytes { bytes, number } => {
                sum += await_task!(store(bytes)) + number;
            }
            Message::Ping(number) => sum += number,
            Message::Close => return sum,
        }
    }
}

#[async_fn]
pub fn selects(limit: u64) -> u64 {
    let mut socket = Socket::new(0);
    let mut sum = 0;
    for step in 0..limit {
        select! {
            value = fetch(step) => sum += value.unwrap(),
            _ = socket.closed() => break,
        }
    }
    sum
}

/// Holds a `RefCell`'s guard across an await in each round.
#[allow(clippy::await_holding_refcell_ref, reason = "nothing else can reach the cell")]
#[async_fn]
pub fn guards(limit: u64) -> u64 {
    let sum = RefCell::new(0);
    let mut step = 0;
    while step < limit {
        let mut guard = sum.borrow_mut();
        await_task!(pause());
        *guard += step;
        step += 1;
    }
    sum.into_inner()
}

/// Has four awaits in a row, and a retry loop around one of them.
#[async_fn]
pub fn session(limit: u64) -> u64 {
    let mut socket = Socket::new(u64::MAX);
    let mut header = [0; 8];
    let mut sum = 0;
    for request in 0..limit {
        let Ok(length) = await_task!(socket.read(&mut header)) else { break };
        let mut attempts = 0;
        let value = loop {
            match await_task!(fetch(request)) {
                Ok(value) => break value,
                Err(_) if attempts < 3 => attempts += 1,
                Err(_) => return 0,
            }
        };
        if await_task!(socket.write_all(&header[..length])).is_err() {
            break;
        }
        await_task!(pause());
        sum += value;
    }
    sum
}
