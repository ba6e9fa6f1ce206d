//! Functions for gdb to step through. At each `// print`, it shows a local: with a `*` if the machine is in place.

use coro_core::{async_fn, await_task, block_on, join, select, wait_until, yield_now};

use crate::support::*;

#[async_fn]
fn for_in_place(words: Vec<String>) -> Result<usize, ()> {
    let mut total = 0;
    let mut conn = Conn { port: 80 };
    for word in &words {
        let mut buffer = [0; 4];
        let count = await_task!(conn.read(&mut buffer))?;
        total += count + word.len();
        if total > 5 {
            yield_now!();
        }
        println!("{total}"); // print *total
    }
    Ok(total)
}

#[async_fn(clone)]
fn loops_by_value(mut left: u32) -> u32 {
    let mut total = 0;
    while left > 0 {
        yield_now!();
        left -= 1; // print left
    }
    for number in 1..3 {
        yield_now!();
        total += number; // print total
    }
    total
}

#[async_fn(clone)]
fn branches_by_value(mut next: Option<u32>) -> Result<u32, ()> {
    let mut total = 0;
    while let Some(number) = next {
        let doubled = await_task!(std::future::ready(Ok::<_, ()>(number)));
        let step = if number > 1 {
            yield_now!();
            doubled?
        } else {
            number + 7
        };
        match number {
            0 => break,
            1 => yield_now!(),
            _ => total += 1,
        }
        total += step; // print total
        next = number.checked_sub(1);
    }
    Ok(total)
}

#[async_fn]
fn branches_in_place(mut names: Vec<String>) -> Result<usize, ()> {
    let mut conn = Conn { port: 80 };
    let mut kept = Vec::new();
    while let Some(name) = names.pop() {
        let size = if name.len() > 1 && await_task!(conn.closed()) > 0 {
            yield_now!();
            await_task!(conn.read(&mut [0; 2]))?
        } else {
            name.len()
        };
        match await_task!(conn.read(&mut vec![0; size])) {
            Ok(1) => continue,
            Ok(_) => yield_now!(),
            Err(()) => return Err(()),
        }
        kept.push(name.into_bytes()); // print *size
    }
    Ok(kept.len())
}

#[async_fn]
fn methods(text: String, pair: (String, String)) -> usize {
    let conn = Conn { port: 80 };
    let mut ports = Vec::new();
    ports.push(await_task!(conn.closed()));
    let mut total = text.len();
    total += usize::from(await_task!(conn.closed()));
    let (first, second) = pair;
    for (index, part) in [first, second].into_iter().enumerate() {
        yield_now!();
        total += index + part.len(); // print *total
    }
    let Some(port) = ports.pop() else { return 0 };
    let bytes = text.into_bytes();
    let last = loop {
        yield_now!();
        break usize::from(port);
    };
    total + bytes.len() + last
}

#[async_fn]
fn several(conn: &Conn) -> u32 {
    let mut total = 0;
    wait_until!(conn.is_open());
    let (port, doubled) = join!(conn.closed(), double(1));
    select! {
        biased;
        Ok(number) = double(2), if port > 0 => {
            yield_now!();
            total += number;
        }
        _ = conn.closed() => total += 1,
    }
    total + doubled.unwrap_or(0)
}

pub fn run() {
    let words = || vec!["a".to_owned(), "bc".to_owned()];
    _ = block_on(for_in_place(words()));
    block_on(loops_by_value(2));
    _ = block_on(branches_by_value(Some(2)));
    _ = block_on(branches_in_place(words()));
    block_on(methods("abc".into(), ("d".into(), "ef".into())));
    block_on(several(&Conn { port: 80 }));
}
