//! Lays out the slots, so that those which are never alive at once share their memory.

use std::collections::BTreeSet;

use super::Remainders;
use crate::ir::{Context, LocalId, Origin};
use crate::p6_cut::{Cut, LiveRange};

/// The longest tuple that `coro-core` has impls for.
const MOST_IN_TUPLE: usize = 12;
/// Each level costs some of rustc's recursion limit. Below these, slots overlap less and less.
const FINE_DEPTH: usize = 8;
const MOST_DEPTH: usize = 24;

/// Read from left to right, slots that are alive at once come oldest first.
pub enum SlotTree {
    Tuple(Vec<LocalId>),
    And(Box<SlotTree>, Box<SlotTree>),
    Or(Box<SlotTree>, Box<SlotTree>),
}

impl SlotTree {
    pub fn count(&self) -> usize {
        match self {
            Self::Tuple(locals) => locals.len(),
            Self::And(first, second) | Self::Or(first, second) => first.count() + second.count(),
        }
    }

    /// The slots from left to right, each with the fields that lead to it.
    pub fn paths(&self) -> Vec<(LocalId, Vec<usize>)> {
        match self {
            Self::Tuple(locals) => {
                locals.iter().enumerate().map(|(field, &local)| (local, vec![field])).collect()
            }
            Self::And(first, second) | Self::Or(first, second) => {
                let sides = [first, second].into_iter().enumerate().flat_map(|(field, side)| {
                    let paths = side.paths().into_iter();
                    paths.map(move |(local, path)| (local, [vec![field], path].concat()))
                });
                sides.collect()
            }
        }
    }

    /// All beside each other.
    pub fn flat(locals: &[LocalId]) -> Self {
        if locals.len() <= MOST_IN_TUPLE {
            return Self::Tuple(locals.to_vec());
        }
        let (older, newer) = locals.split_at(locals.len() / 2);
        Self::And(Self::flat(older).into(), Self::flat(newer).into())
    }
}

#[derive(Clone, Copy)]
struct Slot {
    local: LocalId,
    range: LiveRange,
}

/// The parameters are left out. They lie apart, since they are there before the first poll.
pub fn arrange(
    slots: &BTreeSet<LocalId>,
    remainders: &Remainders,
    cut: &Cut,
    cx: &Context,
) -> SlotTree {
    let mut ordered = Vec::new();
    for &local in cut.drop_order.iter().filter(|local| slots.contains(local)) {
        let range = cut.ranges[&local];
        let left = remainders
            .values()
            .filter(|remainder| remainder.owner == local)
            .map(|remainder| remainder.slot);
        let own = (cx[local].origin != Origin::Parameter).then_some(local);
        ordered.extend(own.into_iter().chain(left).map(|local| Slot { local, range }));
    }
    build(&ordered, 0)
}

fn build(slots: &[Slot], depth: usize) -> SlotTree {
    let locals = |slots: &[Slot]| Vec::from_iter(slots.iter().map(|slot| slot.local));
    if depth > MOST_DEPTH || slots.is_empty() {
        return SlotTree::flat(&locals(slots));
    }
    let groups = overlapping(slots);
    if groups.len() > 1 {
        return either(&groups, depth);
    }
    let (older, newer): (Vec<_>, Vec<_>) = if depth < FINE_DEPTH {
        let count = (1..slots.len())
            .find(|&count| overlapping(&slots[count..]).len() > 1)
            .unwrap_or(slots.len());
        (slots[..count].to_vec(), slots[count..].to_vec())
    } else {
        let end = slots.iter().map(|slot| slot.range.end).max();
        slots.iter().partition(|slot| Some(slot.range.end) == end)
    };
    let older = SlotTree::flat(&locals(&older));
    if newer.is_empty() {
        older
    } else {
        SlotTree::And(older.into(), build(&newer, depth + 1).into())
    }
}

fn either(groups: &[Vec<Slot>], depth: usize) -> SlotTree {
    if let [only] = groups {
        return build(only, depth);
    }
    let (earlier, later) = groups.split_at(groups.len() / 2);
    SlotTree::Or(either(earlier, depth + 1).into(), either(later, depth + 1).into())
}

/// Splits the slots wherever none is alive. Each group keeps their order.
fn overlapping(slots: &[Slot]) -> Vec<Vec<Slot>> {
    let mut ranges = Vec::from_iter(slots.iter().map(|slot| slot.range));
    ranges.sort_by_key(|range| range.start);
    let mut ends: Vec<usize> = Vec::new();
    for range in ranges {
        match ends.last_mut() {
            Some(end) if range.start <= *end => *end = range.end.max(*end),
            _ => ends.push(range.end),
        }
    }
    let mut groups = vec![Vec::new(); ends.len()];
    slots
        .iter()
        .for_each(|slot| groups[ends.partition_point(|&end| end < slot.range.start)].push(*slot));
    groups
}
