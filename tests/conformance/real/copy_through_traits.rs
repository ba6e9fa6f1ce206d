//! A generic copy loop moves bytes between mock streams that read and write short counts.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::io::{self, ErrorKind};

trait Read {
    #[async_fn]
    fn read(&mut self, buf: &mut [u8]) -> io::Result<usize>;
}

trait Write {
    #[async_fn]
    fn write(&mut self, buf: &[u8]) -> io::Result<usize>;

    #[async_fn]
    fn write_all(&mut self, mut buf: &[u8]) -> io::Result<()> {
        while !buf.is_empty() {
            match await_task!(self.write(buf))? {
                0 => return Err(ErrorKind::WriteZero.into()),
                n => buf = &buf[n..],
            }
        }
        Ok(())
    }
}

impl Read for &[u8] {
    #[async_fn]
    fn read(&mut self, buf: &mut [u8]) -> io::Result<usize> {
        yield_now!();
        let (head, tail) = self.split_at(self.len().min(buf.len()));
        buf[..head.len()].copy_from_slice(head);
        *self = tail;
        Ok(head.len())
    }
}

struct Disk {
    data: Vec<u8>,
    capacity: usize,
}

impl Write for Disk {
    #[async_fn]
    fn write(&mut self, buf: &[u8]) -> io::Result<usize> {
        let n = buf.len().min(3).min(self.capacity - self.data.len());
        self.data.extend(&buf[..await_task!(later(n))]);
        Ok(n)
    }
}

#[async_fn]
fn copy<R: Read, W: Write>(mut reader: R, writer: &mut W) -> io::Result<u64> {
    let mut buf = [0; 4];
    let mut total = 0;
    loop {
        let n = await_task!(reader.read(&mut buf))?;
        if n == 0 {
            break Ok(total);
        }
        await_task!(writer.write_all(&buf[..n]))?;
        total += n as u64;
    }
}

pub fn main() {
    for capacity in [64, 5] {
        let mut disk = Disk { data: Vec::new(), capacity };
        run(copy(&b"hello disk"[..], &mut disk));
        println!("{}", String::from_utf8_lossy(&disk.data));
    }
}
