use std::mem;
use std::pin::pin;
use std::time::Duration;

use coro_core::sync::mpsc::{Receiver, Sender, channel};
use coro_core::time::{Instant, Interval, interval_at, pause, sleep};
use coro_core::{async_fn, await_task, block_on, select, spawn};

/// Joins the pieces that arrive into lines, as the reader of a socket must.
struct Lines {
    pieces: Receiver<&'static str>,
    /// The start of the next line. It is here so that it outlives a cancelled `next_line`.
    line: String,
}

impl Lines {
    fn new(pieces: Receiver<&'static str>) -> Self {
        Self { pieces, line: String::new() }
    }

    #[async_fn]
    fn next_line(&mut self) -> Option<String> {
        while !self.line.ends_with('\n') {
            let piece = await_task!(self.pieces.recv())?;
            self.line.push_str(piece);
        }
        Some(mem::take(&mut self.line))
    }
}

#[async_fn]
fn future_per_select(mut lines: Lines, mut ticks: Interval) {
    loop {
        select! {
            line = lines.next_line() => match line {
                Some(line) => println!("  {line:?}"),
                None => return,
            },
            _ = ticks.tick() => println!("  tick"),
        }
    }
}

#[async_fn]
fn future_per_line(mut lines: Lines, mut ticks: Interval) {
    loop {
        let mut next_line = pin!(lines.next_line());
        let line = loop {
            select! {
                line = &mut next_line => break line,
                _ = ticks.tick() => println!("  tick"),
            }
        };
        match line {
            Some(line) => println!("  {line:?}"),
            None => return,
        }
    }
}

#[async_fn]
fn send_pieces(sender: Sender<&'static str>) {
    for piece in ["pay ", "10\n", "do not ", "pay ", "99\n"] {
        await_task!(sleep(Duration::from_millis(10)));
        await_task!(sender.send(piece)).unwrap();
    }
}

fn read_with<F: Future>(name: &str, function: fn(Lines, Interval) -> F) {
    println!("{name}");
    let (sender, receiver) = channel(1);
    spawn(send_pieces(sender));
    let period = Duration::from_millis(35);
    block_on(function(Lines::new(receiver), interval_at(Instant::now() + period, period)));
}

fn main() {
    pause();
    read_with("future_per_select", future_per_select);
    read_with("future_per_line", future_per_line);
}
