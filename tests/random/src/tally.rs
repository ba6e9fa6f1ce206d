//! Counts verdicts by kind and reason, and by what the bodies are about.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crate::body::Body;
use crate::judge::{Class, Kind};

/// How many seeds are named for each reason. Those that fail are all named.
const EXAMPLES: usize = 6;

#[derive(Default)]
pub struct Tally {
    seeds: BTreeMap<Class, Vec<u64>>,
    /// By edition, form, word and topic. A body counts under each of its topics.
    groups: BTreeMap<String, BTreeMap<Kind, usize>>,
}

impl Tally {
    pub fn add(&mut self, seed: u64, body: &Body, class: Class) {
        let topics = body.topics.iter().map(|topic| topic.name.to_owned());
        let words =
            body.words().chain(body.is_async.then_some(".await")).map(|word| format!("({word})"));
        for group in
            topics.chain(words).chain([body.edition.to_string(), format!("({})", body.form)])
        {
            *self.groups.entry(group).or_default().entry(class.kind).or_default() += 1;
        }
        self.seeds.entry(class).or_default().push(seed);
    }

    pub fn count(&self, is_counted: impl Fn(Kind) -> bool) -> usize {
        self.seeds
            .iter()
            .filter(|(class, _)| is_counted(class.kind))
            .map(|(_, seeds)| seeds.len())
            .sum()
    }

    fn write_reasons(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rows = Vec::from_iter(&self.seeds);
        rows.sort_by_key(|(class, seeds)| (class.kind, std::cmp::Reverse(seeds.len())));
        for group in rows.chunk_by(|(a, _), (b, _)| a.kind == b.kind) {
            let kind = group[0].0.kind;
            writeln!(f, "{kind:?}: {}", self.count(|counted| counted == kind))?;
            for (class, seeds) in group.iter().filter(|_| kind != Kind::Same) {
                let examples = &seeds
                    [..if kind.is_failure() { seeds.len() } else { seeds.len().min(EXAMPLES) }];
                writeln!(f, "{:>7}  {}  {examples:?}", seeds.len(), class.reason)?;
            }
        }
        Ok(())
    }

    fn write_groups(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let kinds = Kind::ALL;
        write!(f, "\n{:12}", "")?;
        kinds.iter().try_for_each(|kind| write!(f, "{:>10}", format!("{kind:?}")))?;
        for (group, counts) in &self.groups {
            write!(f, "\n{group:12}")?;
            kinds
                .iter()
                .try_for_each(|kind| write!(f, "{:>10}", counts.get(kind).unwrap_or(&0)))?;
        }
        write!(f, "\n{:12}", "all")?;
        kinds.iter().try_for_each(|&kind| write!(f, "{:>10}", self.count(|k| k == kind)))?;
        writeln!(f)
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_reasons(f)?;
        self.write_groups(f)
    }
}
