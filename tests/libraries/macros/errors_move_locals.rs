//! `bail!`, `ensure!` and `anyhow!` move a kept local into their error, and only when they fail.

use anyhow::{Result, anyhow, bail, ensure};

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[derive(Debug)]
struct Rejected {
    ticket: Loud,
}

impl std::fmt::Display for Rejected {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} is rejected", self.ticket.name())
    }
}

impl std::error::Error for Rejected {}

#[async_fn]
fn admit(gate: u8) -> Result<usize> {
    let (ticket, spare) = (Loud("ticket"), Loud("spare"));
    let error = Rejected { ticket: Loud("forged") };
    let name = String::from("guest");
    await_task!(later((&ticket, &spare, &error, &name)));
    ensure!(gate != 0 && name.len() == 5, Rejected { ticket });
    yield_now!();
    if gate == 1 {
        bail!(error);
    }
    ticket.touch();
    let Some(first) = name.get(usize::from(gate) * 2..) else {
        await_task!(later(anyhow!("{name} is short, at {}", gate)));
        bail!(name);
    };
    let length = first.len();
    yield_now!();
    (gate != 2).then_some(length).ok_or_else(|| anyhow!(Rejected { ticket: spare }))
}

pub fn main() {
    for gate in 0..4 {
        run(async { admit(gate).await.map_err(|error| error.to_string()) });
    }
}
