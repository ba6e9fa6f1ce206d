use coro_core::{generator, yield_value};

#[generator(yields = u32, resumes = u32)]
fn running_total(#[resume] mut number: u32) -> u32 {
    let mut total = 0;
    while number != 0 {
        total += number;
        number = yield_value!(total);
    }
    total
}

fn main() {
    let mut adder = running_total();
    for number in [3, 4, 0] {
        println!("{number} gives {:?}", adder.resume(number));
    }
}
