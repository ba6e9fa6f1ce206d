//! A `move` closure passed to an unknown macro takes a snapshot of a local that was lent earlier.

use super::{async_fn, await_task};
use crate::support::*;

macro_rules! labelled {
    ($label:literal => $callback:expr) => {
        ($label, $callback)
    };
}

#[async_fn]
fn snapshot() -> String {
    let mut grade: char = 'C';
    println!("lent {}", await_task!(later(&grade)));
    let (label, recall) = labelled!("was" => move || grade);
    grade = 'A';
    format!("{label} {}, is {grade}", recall())
}

pub fn main() {
    run(snapshot());
}
