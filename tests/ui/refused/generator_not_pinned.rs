use coro_core::{generator, yield_value};

#[generator(yields = usize)]
fn word_lengths(text: String) {
    for word in text.split(' ') {
        yield_value!(word.len());
    }
}

fn main() {
    for _ in word_lengths(String::new()) {}
}
