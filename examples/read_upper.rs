//! The first demo.

fn main() {}
