//! The programs of `docs/lessons`. Lesson 1 is in C, and is built with `cc`.
//!
//! `cargo run --example lessons -- 2` runs lesson 2, and `-- 2 answer` the answer to its exercise.

mod by_hand;
mod by_macro;
mod cancel;
mod generators;
mod in_place;
mod locals;
mod pinning;
mod reactor;
mod scheduler;
mod wakers;

mod answers {
    pub mod by_hand;
    pub mod by_macro;
    pub mod cancel;
    pub mod generators;
    pub mod in_place;
    pub mod locals;
    pub mod pinning;
    pub mod reactor;
    pub mod scheduler;
    pub mod wakers;
}

use std::process::ExitCode;

fn main() -> ExitCode {
    match std::env::args().skip(1).collect::<Vec<_>>().join(" ").as_str() {
        "2" => by_hand::main(),
        "2 answer" => answers::by_hand::main(),
        "3" => by_macro::main(),
        "3 answer" => answers::by_macro::main(),
        "4" => locals::main(),
        "4 answer" => answers::locals::main(),
        "5" => wakers::main(),
        "5 answer" => answers::wakers::main(),
        "6" => pinning::main(),
        "6 answer" => answers::pinning::main(),
        "7" => cancel::main(),
        "7 answer" => answers::cancel::main(),
        "8" => scheduler::main(),
        "8 answer" => answers::scheduler::main(),
        "9" => reactor::main(),
        "9 answer" => answers::reactor::main(),
        "10" => in_place::main(),
        "10 answer" => answers::in_place::main(),
        "11" => generators::main(),
        "11 answer" => answers::generators::main(),
        _ => {
            eprintln!("usage: cargo run --example lessons -- LESSON [answer]");
            eprintln!("LESSON is 2 to 11. Lesson 1 is in C: see docs/lessons/1-switch.md");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
