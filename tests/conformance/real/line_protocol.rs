//! A line protocol parser reassembles commands from chunks that split anywhere.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::collections::VecDeque;

struct Reader {
    chunks: VecDeque<&'static str>,
    buffer: String,
}

impl Reader {
    #[async_fn]
    fn read_line(&mut self) -> Option<String> {
        loop {
            if let Some(end) = self.buffer.find('\n') {
                let line: String = self.buffer.drain(..=end).collect();
                return Some(line.trim_end().to_owned());
            }
            let chunk = await_task!(later(self.chunks.pop_front()))?;
            self.buffer.push_str(chunk);
        }
    }
}

#[async_fn]
fn reply(out: &mut Vec<String>, code: u16, text: &str) {
    yield_now!();
    out.push(format!("{code} {text}"));
}

#[async_fn]
fn serve(mut reader: Reader) -> Vec<String> {
    let mut out = Vec::new();
    while let Some(line) = await_task!(reader.read_line()) {
        let (verb, argument) = line.split_once(' ').unwrap_or((&line, ""));
        match verb {
            "HELO" => await_task!(reply(&mut out, 250, &format!("hello {argument}"))),
            "DATA" => {
                let mut size = 0;
                while let Some(text) = await_task!(reader.read_line())
                    && text != "."
                {
                    size += text.len();
                }
                await_task!(reply(&mut out, 250, &format!("{size} bytes")));
            }
            "QUIT" => break,
            other => await_task!(reply(&mut out, 500, other)),
        }
    }
    out
}

pub fn main() {
    let chunks = ["HE", "LO ada\nDATA\nfirst", " line\nsecond\n.", "\nOOPS\nQUIT\nHELO late\n"];
    run(serve(Reader { chunks: chunks.into(), buffer: String::new() }));
}
