//! Gives the lowered twin's text the order of the machine's, so that rustc infers the same types in both.
//!
//! They differ only in a `match`. The machine has all of its arms in one place, and what follows a
//! suspension in any of them comes later. So that part moves out of the `match` in the twin too:
//!
//! ```text
//! match x {                            'done: {
//!     A => { a(); suspend; b(); }  →       'later: { match x { A => { a(); break 'later; } B => c() } break 'done; }
//!     B => c(),                            suspend; b();
//! }                                    }
//! ```

use std::collections::BTreeSet;

use proc_macro2::Span;
use syn::Pat;

use crate::ir::{self, Context, Node, Target};
use crate::p5_normalise::{Normalised, PointKind, Scope, Step};

pub fn in_order_of_arms(normalised: &Normalised, cx: &mut Context) -> Normalised {
    let mut ordered = normalised.clone();
    Mover { points: &mut ordered.points, gaps: BTreeSet::new(), cx }.steps(&mut ordered.steps);
    ordered
}

struct Mover<'a> {
    points: &'a mut Vec<PointKind>,
    /// The labels of the blocks that hold a branch which has no cut any more, and nothing else.
    gaps: BTreeSet<Target>,
    cx: &'a mut Context,
}

impl Mover<'_> {
    fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            if self.is_gap(step) {
                continue;
            }
            if let Step::Match(_, arms) = step
                && let Some(last) = arms
                    .iter()
                    .rposition(|(pat, steps)| !steps.is_empty() || !matches!(pat, Pat::Wild(_)))
                && arms[..last].iter().flat_map(|(_, steps)| steps).any(|step| step.is_cut(self.cx))
            {
                self.move_out(step);
            }
            step.inner_mut().into_iter().for_each(|inner| self.steps(inner));
        }
    }

    /// Leaves a branch that has no cut, inside the scopes that its cuts were in.
    fn move_out(&mut self, branch: &mut Step) {
        let later =
            Vec::from_iter(branch.inner_mut().into_iter().filter_map(|arm| self.split(arm)));
        let done = self.label();
        let mut steps = vec![std::mem::replace(branch, Step::Suspend(done))];
        for (index, mut rest) in later.into_iter().enumerate() {
            steps.push(self.jump(done));
            let (label, empty) = gap(&mut rest[0]);
            // A later gap holds the rest of an earlier arm too, which may have cuts.
            self.gaps.extend((index == 0).then_some(label));
            *empty = steps;
            steps = rest;
        }
        *branch = Step::Block(done, steps);
    }

    /// Takes out what follows the first cut, with the scopes around it, and leaves a jump. The result
    /// starts with a [`gap`], which that jump leaves.
    fn split(&mut self, steps: &mut Vec<Step>) -> Option<Vec<Step>> {
        let mut rest = steps.split_off(steps.iter().position(|step| step.is_cut(self.cx))?);
        if matches!(rest[0], Step::If(..) | Step::Match(..)) {
            self.move_out(&mut rest[0]);
        }
        let is_gap = self.is_gap(&rest[0]);
        let is_whole = rest[0].is_cut_at_its_start(self.cx);
        if let (Step::Scope(Scope { steps: inner, .. }) | Step::Block(_, inner), false) =
            (&mut rest[0], is_whole)
        {
            if !is_gap && let Some(later) = self.split(inner) {
                steps.extend(std::mem::replace(inner, later));
                return Some(rest);
            }
            steps.push(rest.remove(0));
        }
        let label = self.label();
        steps.push(self.jump(label));
        rest.insert(0, Step::Block(label, Vec::new()));
        Some(rest)
    }

    fn is_gap(&self, step: &Step) -> bool {
        matches!(step, Step::Block(label, _) if self.gaps.contains(label))
    }

    fn label(&mut self) -> Target {
        self.points.push(PointKind::Join);
        Target(self.points.len() - 1)
    }

    fn jump(&mut self, target: Target) -> Step {
        let goto = Node::Goto { target, ends: Vec::new() };
        Step::Run(ir::statement(self.cx.call(goto, Span::mixed_site(), [])))
    }
}

/// The empty block at the start of `step`, inside all the scopes that start there.
fn gap(step: &mut Step) -> (Target, &mut Vec<Step>) {
    if !matches!(step, Step::Block(_, steps) if steps.is_empty()) {
        return gap(&mut step.inner_mut().remove(0)[0]);
    }
    let Step::Block(label, steps) = step else { unreachable!("matched above") };
    (*label, steps)
}
