//! Makes the instructions. This file keeps the scopes, and the jumps that are not filled in yet.

mod branches;
mod walk;

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use quote::ToTokens;
use syn::{Expr, Lifetime, Pat};

use super::composed::Composed;
use super::shapes::Shapes;
use super::written::Written;
use super::{Instruction, moves};
use crate::ir::{self, Context, LocalId, Target};
use crate::p5_normalise::{Normalised, Step};

pub type Draft = Instruction<LocalId, Target>;

pub struct Built {
    pub instructions: Vec<Draft>,
    pub composed: Composed,
    pub shapes: Shapes,
    /// For each `let x = x;` that moves a parameter into the body, that parameter. The instructions
    /// name only the parameter.
    pub rebound: BTreeMap<LocalId, LocalId>,
}

/// `unpolled` has the parameters in the order in which they drop before the first poll, and `started` in
/// the order in which they do afterwards.
pub fn build(
    normalised: &Normalised,
    name: Span,
    unpolled: &[LocalId],
    started: &[LocalId],
    cx: &Context,
) -> Built {
    let mut builder = Builder {
        cx,
        normalised,
        built: Built {
            instructions: Vec::new(),
            composed: Composed::default(),
            shapes: Shapes::default(),
            rebound: BTreeMap::new(),
        },
        scopes: vec![started.iter().rev().copied().collect()],
        in_steps: locals_of(&normalised.steps).collect(),
        exits: Vec::new(),
        written: Written::new(name, cx),
        last_child: None,
        is_conditional: false,
        unreachable_at: None,
    };
    unpolled.iter().for_each(|&param| builder.push(Instruction::Start(param)));
    builder.push(Instruction::Suspend { state: Target(0), in_scope: unpolled.to_vec() });
    builder.steps(&mut normalised.steps.clone());
    builder.leave(Instruction::Return);
    builder.built
}

fn locals_of(steps: &[Step]) -> Box<dyn Iterator<Item = LocalId> + '_> {
    Box::new(steps.iter().flat_map(|step| match step {
        Step::Scope(scope) => Box::new(scope.locals.iter().copied().chain(locals_of(&scope.steps))),
        Step::Block(_, steps) | Step::Loop(_, steps) | Step::If(_, steps) => locals_of(steps),
        Step::Match(_, arms) => Box::new(arms.iter().flat_map(|(_, steps)| locals_of(steps))),
        Step::Run(_) | Step::Suspend(_) | Step::Tail { .. } => locals_of(&[]),
    }))
}

/// What a jump names.
#[derive(PartialEq)]
enum Label {
    Step(Target),
    Loop(Option<Lifetime>),
    Block(Lifetime),
}

/// A loop or a labelled block around the current code.
struct Exit {
    label: Label,
    /// How many scopes lie outside it.
    depth: usize,
    /// The index of a loop's head.
    head: Option<usize>,
    /// The jumps to its end, which is not known yet.
    breaks: Vec<usize>,
}

struct Builder<'a> {
    cx: &'a Context,
    normalised: &'a Normalised,
    built: Built,
    /// The locals of each open scope, oldest first.
    scopes: Vec<Vec<LocalId>>,
    /// The locals that a scope of the steps lists. Any other belongs to the block that declares it.
    in_steps: BTreeSet<LocalId>,
    exits: Vec<Exit>,
    written: Written<'a>,
    /// That of the latest await.
    last_child: Option<LocalId>,
    /// The code may be skipped with no question asked, as the right side of `&&` may.
    is_conditional: bool,
    /// The index at which a pass has last said that the code cannot be reached.
    unreachable_at: Option<usize>,
}

impl Builder<'_> {
    fn next_index(&self) -> usize {
        self.built.instructions.len()
    }

    fn push(&mut self, instruction: Draft) {
        let rebound = &self.built.rebound;
        let instruction = match instruction {
            Instruction::Move(local) | Instruction::Drop(local) | Instruction::MayMove(local)
                if self.built.shapes.is_reference(local) =>
            {
                return;
            }
            Instruction::Move(local) | Instruction::Drop(local) if self.is_conditional => {
                Instruction::MayMove(local)
            }
            other => other,
        };
        let original = |local| Some(*rebound.get(&local).unwrap_or(&local));
        let instruction = instruction.map(self.next_index(), original, |state| state);
        self.built.instructions.push(instruction);
    }

    fn push_all(&mut self, instructions: impl IntoIterator<Item = Draft>) {
        instructions.into_iter().for_each(|instruction| self.push(instruction));
    }

    fn line(&mut self, token: Span) {
        let line = token.start().line;
        let is_repeated = matches!(self.built.instructions.last(), Some(Instruction::Line(last)) if *last == line);
        if !is_repeated && self.written.is_users(token) {
            self.push(Instruction::Line(line));
        }
    }

    fn first_line_of(&mut self, code: &impl ToTokens) {
        if let Some([first, _]) = self.written.extent(code) {
            self.line(first);
        }
    }

    /// The locals of the scopes from this depth on, in the order in which they drop.
    fn in_scope(&self, depth: usize) -> Vec<LocalId> {
        let locals = self.scopes[depth..].iter().flatten().rev();
        let mut seen = BTreeSet::new();
        let originals = locals.map(|local| *self.built.rebound.get(local).unwrap_or(local));
        originals.filter(|local| seen.insert(*local)).collect()
    }

    fn scoped(&mut self, locals: Vec<LocalId>, fill: impl FnOnce(&mut Self)) {
        self.scopes.push(locals);
        fill(self);
        let ended = self.in_scope(self.scopes.len() - 1);
        self.push_all((!ended.is_empty()).then_some(Instruction::End(ended)));
        self.scopes.pop();
    }

    fn leave(&mut self, how: Draft) {
        self.push_all([Instruction::End(self.in_scope(0)), how]);
    }

    fn exitable(&mut self, label: Label, is_loop: bool, fill: impl FnOnce(&mut Self)) {
        let head = is_loop.then(|| self.next_index());
        self.exits.push(Exit { label, depth: self.scopes.len(), head, breaks: Vec::new() });
        fill(self);
        let breaks = self.exits.pop().map(|exit| exit.breaks);
        self.land(breaks.unwrap_or_default());
    }

    /// Pushes a jump whose end [`land`](Self::land) fills in.
    fn open_jump(&mut self) -> usize {
        self.push(Instruction::Jump(usize::MAX));
        self.next_index() - 1
    }

    fn land(&mut self, jumps: Vec<usize>) {
        let here = self.next_index();
        jumps.into_iter().for_each(|jump| self.built.instructions[jump] = Instruction::Jump(here));
    }

    fn jump(&mut self, is_continue: bool, is_wanted: impl Fn(&Label) -> bool) {
        let Some(at) = self.exits.iter().rposition(|exit| is_wanted(&exit.label)) else { return };
        self.push(Instruction::End(self.in_scope(self.exits[at].depth)));
        match self.exits[at].head.filter(|_| is_continue) {
            Some(head) => self.push(Instruction::Jump(head)),
            None => {
                let jump = self.open_jump();
                self.exits[at].breaks.push(jump);
            }
        }
    }

    fn written_jump(&mut self, is_continue: bool, wanted: Option<&Lifetime>) {
        self.jump(is_continue, |label| match (label, wanted) {
            (Label::Loop(_), None) => true,
            (Label::Loop(Some(name)) | Label::Block(name), Some(wanted)) => name == wanted,
            _ => false,
        });
    }

    fn declare(&mut self, local: LocalId) {
        if !self.in_steps.contains(&local) {
            self.scopes.last_mut().into_iter().for_each(|scope| scope.push(local));
        }
    }

    /// With no scrutinee the pattern only declares its names.
    fn bind(&mut self, pat: &Pat, scrutinee: Option<&Expr>) {
        self.push_all(scrutinee.and_then(|scrutinee| moves::of_pattern(pat, scrutinee, self.cx)));
        let (pat, _) = ir::pattern::split_guard(pat.clone());
        scrutinee.into_iter().for_each(|value| self.built.shapes.note(&pat, value, self.cx));
        let mut seen = BTreeSet::new();
        for binding in self.cx.bindings(&pat).into_iter().filter(|it| seen.insert(it.local)) {
            self.declare(binding.local);
            self.push_all(scrutinee.map(|_| Instruction::Start(binding.local)));
        }
    }
}
