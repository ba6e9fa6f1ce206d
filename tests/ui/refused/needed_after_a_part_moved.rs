//! Each of these needs its local again, after the machine would have dropped what is left of it.

use coro_core::{async_fn, yield_now};

struct Token(String);

impl Token {
    fn spend(self) {}
}

macro_rules! leave {
    ($label:lifetime) => {
        break $label
    };
}

#[async_fn]
fn by_a_hidden_jump(tokens: (Token, Token), is_early: bool) {
    yield_now!();
    'done: {
        drop(tokens.0);
        if is_early {
            leave!('done);
        }
        return;
    }
    yield_now!();
    drop(tokens.1);
}

#[async_fn]
fn by_a_jump_in_a_loops_head(tokens: (Token, Token), is_early: bool) {
    loop {
        yield_now!();
        drop(tokens.0);
        for _ in if is_early { break } else { 0..1 } {}
        return;
    }
    drop(tokens.1);
}

#[async_fn]
fn by_a_later_pattern(tokens: (Token, Token), is_spent: bool) {
    yield_now!();
    if is_spent {
        tokens.0.spend();
        std::thread::yield_now();
    }
    let (_, _second) = tokens;
}

#[async_fn]
fn by_refilling_its_box(mut token: Box<Token>, is_spent: bool) {
    yield_now!();
    if is_spent {
        token.spend();
        std::thread::yield_now();
    }
    *token = Token(String::new());
}

fn main() {}
