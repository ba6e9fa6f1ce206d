//! A `match` moves out of a local in one arm and leaves it whole in another.

use super::{async_fn, yield_now};
use crate::support::*;

enum Message {
    Data(Loud),
    Noise(Loud),
}

#[async_fn]
fn handle(message: Message) {
    match message {
        Message::Data(data) => {
            yield_now!();
            data.touch();
        }
        Message::Noise(_) => yield_now!(),
    }
    yield_now!();
    println!("end");
}

pub fn main() {
    sweep(|| handle(Message::Data(Loud("data"))));
    sweep(|| handle(Message::Noise(Loud("noise"))));
}
