//! An actor owns a map, journals each write, and answers commands from its mailbox.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::collections::{BTreeMap, VecDeque};

enum Command {
    Set { key: String, value: i64 },
    Add(String, i64),
    Get(String),
    Stop,
}

#[derive(Default)]
struct Store {
    values: BTreeMap<String, i64>,
    journal: Vec<String>,
}

#[async_fn]
fn append(journal: &mut Vec<String>, entry: String) -> usize {
    yield_now!();
    journal.push(entry);
    journal.len()
}

impl Store {
    #[async_fn]
    fn serve(mut self, mut mailbox: VecDeque<Command>) -> Vec<String> {
        while let Some(command) = await_task!(later(mailbox.pop_front())) {
            match &command {
                Command::Set { key, value } => {
                    let position = await_task!(append(&mut self.journal, format!("{key}={value}")));
                    self.values.insert(key.clone(), *value);
                    println!("stored at {position}");
                }
                Command::Add(key, delta) => {
                    let slot = self.values.entry(key.clone()).or_default();
                    await_task!(append(&mut self.journal, format!("{key}{delta:+}")));
                    *slot += delta;
                }
                Command::Get(key) => {
                    println!("{key} is {:?}", await_task!(later(self.values.get(key))))
                }
                Command::Stop => break,
            }
        }
        println!("{} commands unread", mailbox.len());
        self.journal
    }
}

pub fn main() {
    let mailbox = [
        Command::Set { key: "a".into(), value: 5 },
        Command::Add("a".into(), -2),
        Command::Add("b".into(), 1),
        Command::Get("a".into()),
        Command::Get("z".into()),
        Command::Stop,
        Command::Get("b".into()),
    ];
    run(Store::default().serve(mailbox.into()));
}
