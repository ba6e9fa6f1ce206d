//! An HTTP client reads a status line, headers and a chunked body.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::collections::BTreeMap;

#[derive(Debug)]
struct Response {
    status: u16,
    headers: BTreeMap<String, String>,
    body: String,
}

struct Socket<'a> {
    rest: &'a str,
}

impl<'a> Socket<'a> {
    #[async_fn]
    fn line(&mut self) -> Result<&'a str, &'static str> {
        yield_now!();
        let (line, rest) = self.rest.split_once('\n').ok_or("unexpected end")?;
        self.rest = rest;
        Ok(line)
    }
}

#[async_fn]
fn read_body(socket: &mut Socket<'_>, body: &mut String) -> Result<(), &'static str> {
    loop {
        let size =
            usize::from_str_radix(await_task!(socket.line())?, 16).map_err(|_| "bad size")?;
        if size == 0 {
            return Ok(());
        }
        let chunk = await_task!(socket.line())?;
        if chunk.len() != size {
            return Err("short chunk");
        }
        *body += chunk;
    }
}

#[async_fn]
fn fetch(wire: String) -> Result<Response, &'static str> {
    let mut socket = Socket { rest: &wire };
    let status = await_task!(socket.line())?
        .split(' ')
        .nth(1)
        .and_then(|code| code.parse().ok())
        .ok_or("bad status")?;
    let mut response = Response { status, headers: BTreeMap::new(), body: String::new() };
    while let Some((name, value)) = await_task!(socket.line())?.split_once(": ") {
        response.headers.insert(name.to_lowercase(), value.to_owned());
    }
    if response.headers.get("transfer-encoding").is_some_and(|value| value == "chunked") {
        await_task!(read_body(&mut socket, &mut response.body))?;
    }
    Ok(response)
}

pub fn main() {
    let head = "HTTP/1.1 200 OK\nTransfer-Encoding: chunked\n\n";
    run(fetch(format!("{head}2\nhi\n6\n there\n0\n")));
    run(fetch(format!("{head}5\nhi\n")));
    run(fetch("HTTP/1.1 204 Empty\n\n".into()));
    run(fetch("garbage\n".into()));
}
