//! A Redis-style reader decodes nested frames from a socket that gives a few bytes at a time.

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Debug)]
enum Frame {
    Integer(i64),
    Bulk(String),
    Array(Vec<Frame>),
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Connection {
    socket: &'static [u8],
    buffer: Vec<u8>,
}

impl Connection {
    #[async_fn]
    fn fill(&mut self) -> Result<()> {
        let n = await_task!(later(self.socket.len().min(7)));
        if n == 0 {
            return Err("connection reset".into());
        }
        self.buffer.extend_from_slice(&self.socket[..n]);
        self.socket = &self.socket[n..];
        Ok(())
    }

    #[async_fn]
    fn take(&mut self, n: usize) -> Result<String> {
        while self.buffer.len() < n {
            await_task!(self.fill())?;
        }
        Ok(String::from_utf8(self.buffer.drain(..n).collect())?)
    }

    #[async_fn]
    fn line(&mut self) -> Result<String> {
        loop {
            match self.buffer.windows(2).position(|pair| pair == b"\r\n") {
                Some(end) => return Ok(await_task!(self.take(end + 2))?.trim_end().into()),
                None => await_task!(self.fill())?,
            }
        }
    }

    #[async_fn]
    fn read_frame(&mut self) -> Result<Frame> {
        let header = await_task!(self.line())?;
        let (kind, rest) = header.split_at(1);
        Ok(match kind {
            ":" => Frame::Integer(rest.parse()?),
            "$" => {
                let body = await_task!(self.take(rest.parse()?))?;
                await_task!(self.take(2))?;
                Frame::Bulk(body)
            }
            "*" => {
                let mut items = Vec::new();
                for _ in 0..rest.parse::<usize>()? {
                    items.push(await_task!(Box::pin(self.read_frame()))?);
                }
                Frame::Array(items)
            }
            _ => return Err(format!("unknown frame {kind}").into()),
        })
    }
}

pub fn main() {
    let socket = b"*2\r\n$3\r\nGET\r\n*1\r\n:-7\r\n?\r\n$9\r\nshort";
    let mut connection = Connection { socket, buffer: Vec::new() };
    for _ in 0..3 {
        run(connection.read_frame());
    }
}
