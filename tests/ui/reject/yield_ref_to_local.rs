use coro_core::{async_fn, generator, yield_value};

#[generator(yields = &'static str)]
fn from_argument(text: String) {
    yield_value!(&text);
}

#[generator(yields = &'a [u8])]
fn from_buffer<'a>(input: &'a [u8]) {
    let mut buffer = Vec::new();
    for byte in input {
        buffer.push(*byte);
        yield_value!(&buffer[..]);
    }
}

#[generator(yields = &'static u8, unpin)]
fn by_value(byte: u8) {
    yield_value!(&byte);
}

#[async_fn(yields = &'static str)]
fn from_temporary() {
    yield_value!(String::new().as_str());
}

fn main() {}
