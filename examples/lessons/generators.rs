use coro_core::{generator, yield_value};

#[generator(yields = u32, debug)]
fn collatz(mut number: u32) {
    while number != 1 {
        yield_value!(number);
        number = if number % 2 == 1 { 3 * number + 1 } else { number / 2 };
    }
}

fn main() {
    let mut numbers = collatz(5);
    println!("{numbers:?}");
    while let Some(number) = numbers.next() {
        println!("{number:2} from {numbers:?}");
    }
    println!("{numbers:?}");
}
