//! One field is mutably borrowed across a suspension while another is used directly.

use super::{async_fn, yield_now};
use crate::support::*;

#[derive(Debug)]
struct Pipe {
    input: Vec<u8>,
    output: Vec<u8>,
    moved: u32,
}

#[async_fn]
fn pump() -> Pipe {
    let mut pipe = Pipe { input: vec![1, 2], output: vec![], moved: 0 };
    let output = &mut pipe.output;
    for byte in &pipe.input {
        yield_now!();
        output.push(byte * 2);
        pipe.moved += 1;
    }
    pipe
}

pub fn main() {
    run(pump());
}
