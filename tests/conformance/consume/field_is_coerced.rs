//! A field that is used for the last time is coerced as any argument is.

use std::io::Write;

use super::{async_fn, await_task};
use crate::support::*;

struct Job<'a> {
    name: &'a String,
    out: &'a mut Vec<u8>,
}

fn write_name(name: &str, out: &mut dyn Write) {
    out.write_all(name.as_bytes()).unwrap();
}

#[async_fn]
fn write(job: Job<'_>) {
    write_name(job.name, job.out);
    await_task!(later(&String::new()));
}

pub fn main() {
    let mut out = Vec::new();
    run(write(Job { name: &"name".to_owned(), out: &mut out }));
    println!("{out:?}");
}
