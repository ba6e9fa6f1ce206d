//! What every port runs on. This is a port of `board.h`.

use std::fmt::Write;
use std::pin::pin;

use coro_core::protothread::StepWith;
use coro_core::{Resumable, Step, step_with};

/// The key that is down in each tick, or a dot for none.
const KEYS: &str = "..a.bb..c.a...b.";

pub struct Board {
    pub now: usize,
    pub key: char,
    said: String,
}

impl Board {
    pub fn say(&mut self, what: &str) {
        writeln!(self.said, "{}: {what}", self.now).unwrap();
    }
}

/// Gives what was said.
pub fn each_tick(mut tick: impl FnMut(&mut Board)) -> String {
    let mut board = Board { now: 0, key: '.', said: String::new() };
    for (now, key) in KEYS.chars().enumerate() {
        (board.now, board.key) = (now, key);
        tick(&mut board);
    }
    board.said
}

/// Steps a machine once in each tick, until it is over.
pub fn run(machine: impl StepWith<fn(&mut Board)> + Resumable) -> String {
    let mut machine = pin!(machine);
    each_tick(|board| {
        if let Step::Finished(_) = step_with(machine.as_mut(), &mut *board) {
            board.say("over");
        }
    })
}
