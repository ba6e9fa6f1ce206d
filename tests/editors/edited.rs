//! Functions for rust-analyzer to read. Half-typed code is put in the place of each `// type here`.

use std::fmt::Display;

use coro_core::{
    async_fn, await_task, generator, join, select, try_join, wait_until, yield_now, yield_value,
};

use crate::support::*;

#[async_fn]
fn in_place(mut conn: Conn, (low, high): (usize, usize)) -> Result<usize, ()> {
    let mut total = low;
    while total < high {
        let mut buffer = [0; 4];
        let count = await_task!(conn.read(&mut buffer))?;
        total += count;
        wait_until!(conn.is_open());
        // type here
        println!("{total} {}", await_task!(conn.closed()));
    }
    Ok(total)
}

#[async_fn(clone)]
fn by_value(mut left: u32) -> Box<dyn Display> {
    #![allow(unused)]
    let mut total = 0;
    while left > 0 {
        yield_now!();
        total += left;
        left -= 1;
    }
    Box::new(total)
}

struct Client {
    conn: Conn,
}

impl Client {
    #[async_fn]
    fn method(&mut self, buffer: &mut [u8]) -> usize {
        let count = await_task!(self.conn.read(buffer)).unwrap_or(0);
        let conn = &self.conn;
        // type here
        count + usize::from(conn.port)
    }
}

#[generator(yields = u64, resumes = u8)]
fn powers(conn: Conn, #[resume] mut byte: u8) -> u8 {
    let mut power = 1;
    while byte > 0 && conn.is_open() {
        byte = yield_value!(power);
        power *= 2;
        // type here
    }
    byte
}

#[async_fn(yields = u64)]
fn stream(conn: Conn) {
    let port = await_task!(conn.closed());
    // type here
    yield_value!(u64::from(port));
}

#[async_fn]
fn several(conn: &Conn, limit: u32) -> Result<u32, ()> {
    let (port, doubled) = join!(conn.closed(), double(limit));
    let (first, second) = try_join!(double(limit), double(doubled?))?;
    let chosen = select! {
        biased;
        Ok(number) = double(first), if port > 0 => { number + second }
        Ok(1..=9) = double(1) => 0,
        closed = conn.closed() => if closed > 0 { 1 } else { 2 }
        else => limit,
    };
    Ok(chosen)
}

#[async_fn]
fn caller(conn: Conn) -> Result<usize, ()> {
    let outcome = await_task!(in_place(conn, (0, 8)));
    outcome
}
