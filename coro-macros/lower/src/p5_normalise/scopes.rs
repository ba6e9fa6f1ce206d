//! Keeps track of Rust's drop scopes, which the machine has to end by hand.

use syn::Stmt;

use super::{Normaliser, Point, PointKind, Step};
use crate::ir::{LocalId, Node, Origin, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    /// It holds bindings.
    Block,
    /// It holds temporaries: a statement, a condition, an arm and so on.
    Temporary,
}

pub struct Scope {
    kind: ScopeKind,
    locals: Vec<LocalId>,
    /// An expression's evaluated operands drop before the temporaries of its statement.
    operands: Vec<LocalId>,
    /// The locals of the scopes that have ended inside it, in drop order.
    pub inner: Vec<LocalId>,
    pub steps: Vec<Step>,
}

impl Scope {
    pub fn new(kind: ScopeKind) -> Self {
        Self {
            kind,
            locals: Vec::new(),
            operands: Vec::new(),
            inner: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = LocalId> {
        self.locals.iter().chain(&self.operands).copied()
    }
}

/// From a local's declaration to the end of its scope, counted in declarations and ends.
#[derive(Clone, Copy)]
pub struct LiveRange {
    pub start: usize,
    pub end: usize,
}

impl Normaliser<'_> {
    pub(super) fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the outermost scope never ends")
    }

    pub(super) fn push(&mut self, step: Step) {
        self.scope().steps.push(step);
    }

    pub(super) fn run(&mut self, stmt: Stmt) {
        self.note_jumps(|finder| finder.visit_stmt(&stmt));
        self.push(Step::Run(stmt));
    }

    /// Runs `fill` in a new scope, and gives back its steps.
    pub(super) fn nested<R>(
        &mut self,
        kind: ScopeKind,
        fill: impl FnOnce(&mut Self) -> R,
    ) -> (Vec<Step>, R) {
        self.scopes.push(Scope::new(kind));
        let result = fill(self);
        let scope = self.scopes.pop().expect("pushed above");
        let locals = Vec::from_iter(scope.all());
        self.clock += 1;
        for local in &locals {
            self.result.ranges.entry(*local).and_modify(|range| range.end = self.clock);
        }
        self.scope().inner.extend(locals.iter().chain(&scope.inner));
        let is_needed = !locals.is_empty() || kind == ScopeKind::Block;
        (if is_needed { vec![Step::Scope(locals, scope.steps)] } else { scope.steps }, result)
    }

    pub(super) fn scoped<R>(&mut self, kind: ScopeKind, fill: impl FnOnce(&mut Self) -> R) -> R {
        let (steps, result) = self.nested(kind, fill);
        self.scope().steps.extend(steps);
        result
    }

    pub(super) fn declare(&mut self, local: LocalId) {
        self.declare_in(self.scopes.len() - 1, local);
    }

    /// If it is there already, it becomes the newest.
    pub(super) fn declare_in(&mut self, scope: usize, local: LocalId) {
        self.clock += 1;
        self.result.ranges.entry(local).or_insert(LiveRange { start: self.clock, end: self.clock });
        let scope = &mut self.scopes[scope];
        let list = if self.cx[local].origin == Origin::Operand {
            &mut scope.operands
        } else {
            &mut scope.locals
        };
        list.retain(|other| *other != local);
        list.push(local);
    }

    /// Puts the operands so far in sequence with the temporaries.
    pub(super) fn merge_operands(&mut self, is_root: bool) {
        let scope = self.scope();
        if is_root {
            scope.locals.append(&mut scope.operands);
        }
    }

    pub(super) fn temporary_scope(&self) -> usize {
        self.scopes.iter().rposition(|scope| scope.kind == ScopeKind::Temporary).unwrap_or(0)
    }

    /// The locals that a temporary made here would outlive.
    pub(super) fn outlived_locals(&self) -> Vec<LocalId> {
        let blocks = self.scopes[self.temporary_scope() + 1..].iter();
        blocks.flat_map(|block| block.locals.iter().copied()).collect()
    }

    fn in_scope(&self) -> Vec<LocalId> {
        self.scopes.iter().flat_map(Scope::all).collect()
    }

    pub(super) fn new_point(&mut self, kind: PointKind) -> Target {
        self.result.points.push(Point { kind, in_scope: Vec::new() });
        Target(self.result.points.len() - 1)
    }

    /// Puts a point here.
    pub(super) fn place(&mut self, target: Target) {
        self.result.points[target.0].in_scope = self.in_scope();
        let is_label = self.result.points[target.0].kind.is_label();
        self.push(if is_label { Step::Label(target) } else { Step::Suspend(target) });
    }

    /// Tells the jumps in code that is about to run which scopes they leave.
    pub(super) fn note_jumps<'ast>(&mut self, walk: impl FnOnce(&mut dyn syn::visit::Visit<'ast>)) {
        for marker in self.cx.markers(walk, |node| matches!(node, Node::Jump { .. })) {
            let now = self.in_scope();
            if let Some(Node::Jump { in_scope, .. }) = self.cx.node_mut(&marker) {
                *in_scope = now;
            }
        }
    }
}
