//! A `move` closure takes a field as it is now, after another has moved out.

use super::{async_fn, await_task};
use crate::support::*;

struct Upload {
    name: Loud,
    bytes: Vec<u8>,
}

#[async_fn]
fn finish(mut upload: Upload) -> usize {
    await_task!(later(&upload));
    let _name = upload.name;
    upload.bytes.extend_from_slice(&[7; 500]);
    let sum = move || upload.bytes.into_iter().map(usize::from).sum();
    sum()
}

pub fn main() {
    run(finish(Upload { name: Loud("name"), bytes: vec![1] }));
}
