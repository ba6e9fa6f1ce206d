//! A suspension inside `ensure!` or `bail!`.

use anyhow::{Result, bail, ensure};

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn check(case: u8, name: String) -> Result<()> {
    ensure!(
        await_task!(later(Loud("probe"))).name().len() + usize::from(case) > 5,
        "{name} is {}",
        note("why", "small")
    );
    ensure!(case != 1, "{name} is {}", await_task!(later("one")));
    anyhow::ensure!(await_task!(later(case)) != 2);
    ensure!(await_task!(later(case != 3)));
    if case == 4 {
        bail!("{} is {case}", await_task!(later(&name)));
    }
    Ok(())
}

pub fn main() {
    for case in 0..6 {
        run(async { check(case, "case".into()).await.map_err(|error| error.to_string()) });
    }
}
