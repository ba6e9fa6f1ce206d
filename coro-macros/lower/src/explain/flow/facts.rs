//! What holds at each suspension, over all the ways to get there.

use std::collections::{BTreeMap, BTreeSet};

use super::Instruction;
use super::build::Draft;
use crate::ir::{LocalId, Target};

/// Each set has the locals of which that is true on some path.
#[derive(Clone, Default, PartialEq)]
pub struct Facts {
    pub have_value: BTreeSet<LocalId>,
    /// They have no value, or may have none.
    pub are_moved: BTreeSet<LocalId>,
    /// They have been borrowed since their scope began.
    pub were_borrowed: BTreeSet<LocalId>,
    /// This one has the locals of which it is true on every path: they have been given a value.
    pub were_started: BTreeSet<LocalId>,
}

impl Facts {
    pub fn surely_has_value(&self, local: LocalId) -> bool {
        self.were_started.contains(&local) && !self.are_moved.contains(&local)
    }

    fn apply(&mut self, instruction: &Draft) {
        match instruction {
            Instruction::Start(local) => {
                self.have_value.insert(*local);
                self.were_started.insert(*local);
                self.are_moved.remove(local);
            }
            Instruction::Borrow(local) => _ = self.were_borrowed.insert(*local),
            Instruction::Move(local) | Instruction::Drop(local) => {
                self.have_value.remove(local);
                self.are_moved.insert(*local);
            }
            Instruction::MayMove(local) => _ = self.are_moved.insert(*local),
            Instruction::End(locals) => {
                let Self { have_value, are_moved, were_borrowed, were_started } = self;
                for set in [have_value, are_moved, were_borrowed, were_started] {
                    locals.iter().for_each(|local| _ = set.remove(local));
                }
            }
            _ => {}
        }
    }

    fn or(&self, other: &Self) -> Self {
        Self {
            have_value: &self.have_value | &other.have_value,
            are_moved: &self.are_moved | &other.are_moved,
            were_borrowed: &self.were_borrowed | &other.were_borrowed,
            were_started: &self.were_started & &other.were_started,
        }
    }
}

/// A suspension that cannot be reached has no entry.
pub fn facts_at_suspensions(instructions: &[Draft]) -> BTreeMap<Target, Facts> {
    let (mut at_start, mut found) = (BTreeMap::from([(0, Facts::default())]), BTreeMap::new());
    // The earliest first, so that a join is seen after the branches that lead to it.
    let mut pending = BTreeSet::from([0]);
    while let Some(start) = pending.pop_first() {
        let mut facts = at_start[&start].clone();
        for (index, instruction) in instructions.iter().enumerate().skip(start) {
            facts.apply(instruction);
            match instruction {
                Instruction::Suspend { state, .. } => {
                    let all = found.get(state).map_or(facts.clone(), |old| facts.or(old));
                    found.insert(*state, all);
                }
                Instruction::Jump(_)
                | Instruction::Branch { .. }
                | Instruction::Return
                | Instruction::Panic => {
                    for next in instruction.successors(index) {
                        let all = at_start.get(&next).map_or(facts.clone(), |old| facts.or(old));
                        if at_start.insert(next, all.clone()) != Some(all) {
                            pending.insert(next);
                        }
                    }
                    break;
                }
                _ => {}
            }
        }
    }
    found
}

/// The lines that may run from this instruction on.
pub fn lines_from(start: usize, instructions: &[Draft]) -> BTreeSet<usize> {
    let (mut lines, mut is_seen) = (BTreeSet::new(), vec![false; instructions.len()]);
    let mut pending = vec![start];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_seen[index], true) {
            if let Instruction::Line(line) = instructions[index] {
                lines.insert(line);
            }
            pending.extend(instructions[index].successors(index));
        }
    }
    lines
}
