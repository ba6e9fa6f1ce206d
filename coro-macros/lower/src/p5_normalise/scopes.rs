//! Keeps track of Rust's drop scopes, and of the steps in each.

use syn::Stmt;
use syn::token::Brace;

use super::{Normaliser, PointKind, Scope, ScopeKind, Step};
use crate::ir::{LocalId, Origin, Target};

pub struct OpenScope {
    kind: ScopeKind,
    locals: Vec<LocalId>,
    /// An expression's evaluated operands drop before the temporaries of its statement.
    operands: Vec<LocalId>,
    pub steps: Vec<Step>,
    pub braces: Brace,
}

impl OpenScope {
    pub fn new(kind: ScopeKind) -> Self {
        Self {
            kind,
            locals: Vec::new(),
            operands: Vec::new(),
            steps: Vec::new(),
            braces: Brace::default(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = LocalId> {
        self.locals.iter().chain(&self.operands).copied()
    }
}

impl Normaliser<'_> {
    pub(super) fn scope(&mut self) -> &mut OpenScope {
        self.scopes.last_mut().expect("the outermost scope never ends")
    }

    pub(super) fn push(&mut self, step: Step) {
        self.scope().steps.push(step);
    }

    pub(super) fn run(&mut self, stmt: Stmt) {
        self.push(Step::Run(stmt));
    }

    /// Runs `fill` in the current scope, and takes out the steps that it makes.
    pub(super) fn steps_of(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Step> {
        let start = self.scope().steps.len();
        fill(self);
        self.scope().steps.split_off(start)
    }

    /// Runs `fill` in a new scope, and gives back its steps.
    pub(super) fn nested<R>(
        &mut self,
        kind: ScopeKind,
        fill: impl FnOnce(&mut Self) -> R,
    ) -> (Vec<Step>, R) {
        self.scopes.push(OpenScope::new(kind));
        let result = fill(self);
        let scope = self.scopes.pop().expect("pushed above");
        let (locals, steps) = (Vec::from_iter(scope.all()), scope.steps);
        let is_needed = !locals.is_empty() || kind != ScopeKind::Temporary;
        (
            if is_needed {
                vec![Step::Scope(Scope { kind, locals, steps, braces: scope.braces })]
            } else {
                steps
            },
            result,
        )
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

    /// The oldest local that a temporary made here would outlive.
    pub(super) fn outlived_local(&self) -> Option<LocalId> {
        let blocks = &self.scopes[self.temporary_scope() + 1..];
        blocks.iter().find_map(|block| block.locals.first().copied())
    }

    pub(super) fn is_unsafe(&self) -> bool {
        self.scopes.iter().any(|scope| scope.kind == ScopeKind::Unsafe)
    }

    pub(super) fn new_point(&mut self, kind: PointKind) -> Target {
        self.points.push(kind);
        Target(self.points.len() - 1)
    }
}
