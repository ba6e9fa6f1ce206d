//! Counts verdicts by kind and reason.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crate::judge::{Class, Kind};

/// How many seeds are named for each reason.
const EXAMPLES: usize = 6;

#[derive(Default)]
pub struct Tally {
    seeds: BTreeMap<Class, Vec<u64>>,
}

impl Tally {
    pub fn add(&mut self, seed: u64, class: Class) {
        self.seeds.entry(class).or_default().push(seed);
    }

    pub fn count(&self, is_counted: impl Fn(Kind) -> bool) -> usize {
        self.seeds
            .iter()
            .filter(|(class, _)| is_counted(class.kind))
            .map(|(_, seeds)| seeds.len())
            .sum()
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rows = Vec::from_iter(&self.seeds);
        rows.sort_by_key(|(class, seeds)| (class.kind, std::cmp::Reverse(seeds.len())));
        for group in rows.chunk_by(|(a, _), (b, _)| a.kind == b.kind) {
            let kind = group[0].0.kind;
            writeln!(f, "{kind:?}: {}", self.count(|counted| counted == kind))?;
            for (class, seeds) in group.iter().filter(|_| kind != Kind::Same) {
                let examples = &seeds[..seeds.len().min(EXAMPLES)];
                writeln!(f, "{:>7}  {}  {examples:?}", seeds.len(), class.reason)?;
            }
        }
        Ok(())
    }
}
