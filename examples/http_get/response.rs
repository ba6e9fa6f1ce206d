//! Reads a response from a socket. Every read has a limit, so a server cannot fill the memory.

use anyhow::{Context, Result, bail, ensure};
use coro_core::net::TcpStream;
use coro_core::{async_fn, await_task};
use futures_util::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use httparse::Status;

use crate::head::{self, Framing};

type Reader = BufReader<TcpStream>;

/// The most bytes in a block of headers or trailers, or in the line that starts a chunk.
const MAX_TEXT: usize = 64 << 10;

/// Gives the body of a successful response.
#[async_fn]
pub fn read(reader: &mut Reader, max_size: u64) -> Result<Vec<u8>> {
    let framing = loop {
        let head = await_task!(read_fields(reader)).context("in the headers")?;
        if let Some(framing) = head::parse(&head)? {
            break framing;
        }
    };
    let mut body = Vec::new();
    match framing {
        Framing::Length(length) => await_task!(read_part(reader, &mut body, length, max_size))?,
        Framing::Chunks => await_task!(read_chunks(reader, &mut body, max_size))?,
        Framing::Close => {
            let size = await_task!(read_up_to(reader, &mut body, max_size.saturating_add(1)))?;
            check_size(size, max_size)?;
        }
    }
    Ok(body)
}

#[async_fn]
fn read_chunks(reader: &mut Reader, body: &mut Vec<u8>, max_size: u64) -> Result<()> {
    loop {
        let mut line = Vec::new();
        await_task!(read_line(reader, &mut line)).context("before a chunk")?;
        let size = chunk_size(&line)?;
        if size == 0 {
            await_task!(read_fields(reader)).context("in the trailers")?;
            return Ok(());
        }
        await_task!(read_part(reader, body, size, max_size))?;
        let mut end = Vec::new();
        await_task!(read_line(reader, &mut end)).context("after a chunk")?;
        ensure!(end == b"\r\n", "a chunk does not end where its size says");
    }
}

fn chunk_size(line: &[u8]) -> Result<u64> {
    match httparse::parse_chunk_size(line) {
        // httparse reads a line without digits as zero, which would end the body early.
        Ok(Status::Complete((_, size))) if line[0].is_ascii_hexdigit() => Ok(size),
        _ => bail!("invalid chunk size"),
    }
}

/// Adds exactly `length` bytes to `body`.
#[async_fn]
fn read_part(reader: &mut Reader, body: &mut Vec<u8>, length: u64, max_size: u64) -> Result<()> {
    let expected = length.saturating_add(body.len() as u64);
    check_size(expected, max_size)?;
    let size = await_task!(read_up_to(reader, body, length))?;
    ensure!(size == expected, "the body was cut off after {size} of {expected} bytes");
    Ok(())
}

/// Adds to `body` until `most` bytes have come or the server closes. Gives its new size.
#[async_fn]
fn read_up_to(reader: &mut Reader, body: &mut Vec<u8>, most: u64) -> Result<u64> {
    let mut part = reader.take(most);
    await_task!(futures_util::io::copy_buf(&mut part, body)).context("the body was cut off")?;
    Ok(body.len() as u64)
}

fn check_size(size: u64, max_size: u64) -> Result<()> {
    ensure!(size <= max_size, "the body is larger than {max_size} bytes (see --max-size)");
    Ok(())
}

/// Reads lines up to and including an empty one.
#[async_fn]
fn read_fields(reader: &mut Reader) -> Result<Vec<u8>> {
    let mut fields = Vec::new();
    loop {
        let start = fields.len();
        await_task!(read_line(reader, &mut fields))?;
        if matches!(&fields[start..], b"\r\n" | b"\n") {
            return Ok(fields);
        }
    }
}

/// Adds one line to `text`, with its end.
#[async_fn]
fn read_line(reader: &mut Reader, text: &mut Vec<u8>) -> Result<()> {
    let mut room = reader.take((MAX_TEXT + 1 - text.len()) as u64);
    let added = await_task!(room.read_until(b'\n', text))?;
    ensure!(text.len() <= MAX_TEXT, "more than {MAX_TEXT} bytes");
    ensure!(added > 0 && text.ends_with(b"\n"), "the response was cut off");
    Ok(())
}
