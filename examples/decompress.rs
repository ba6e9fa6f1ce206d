//! A run-length decoder that feeds a tokeniser, each written as if it were the caller. The idea is
//! from Simon Tatham's essay "Coroutines in C". This is a port of `decompress.c`.

use coro_core::{generator, yield_value};

/// `RUN`, a count and a byte stand for that many of the byte.
const RUN: u8 = b'*';
const PACKED: &[u8] = b"Z*\x04z*\x03.*\x05 1*\x060 sh*\x02ep*\x00?*\x01* g*\x03o";

#[generator(yields = u8, unpin)]
fn decode(mut packed: impl Iterator<Item = u8>) {
    while let Some(byte) = packed.next() {
        if byte == RUN {
            let Some(count) = packed.next() else { break };
            let Some(byte) = packed.next() else { break };
            for _ in 0..count {
                yield_value!(byte);
            }
        } else {
            yield_value!(byte);
        }
    }
}

#[generator(resumes = Option<char>, unpin)]
fn tokenise(#[resume] mut next: Option<char>) {
    while let Some(first) = next {
        if first.is_ascii_alphanumeric() {
            print!("word ");
            let mut length = 0;
            while let Some(letter) = next.filter(char::is_ascii_alphanumeric) {
                print!("{letter}");
                length += 1;
                next = yield_value!();
            }
            println!(" ({length})");
        } else {
            if first != ' ' {
                println!("mark {first}");
            }
            next = yield_value!();
        }
    }
    println!("end");
}

fn main() {
    let mut tokeniser = tokenise();
    for byte in decode(PACKED.iter().copied()) {
        tokeniser.resume(Some(char::from(byte)));
    }
    tokeniser.resume(None);
}
