//! `break` and `continue`, and the labels where control flow meets again.

use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Lifetime, Stmt};

use super::{Destination, Normaliser, PointKind, Sink, Step};
use crate::guesses::{hint_of_value, is_same_name};
use crate::ir::{self, Node, Target, TypeHint};

/// A loop or a labelled block that suspends.
pub struct Breakable {
    pub label: Option<Lifetime>,
    pub exit: Destination,
    /// `None` for a block.
    pub head: Option<Target>,
}

fn is_meant(wanted: &Option<Lifetime>, label: &Option<Lifetime>, is_loop: bool) -> bool {
    match (wanted, label) {
        (None, _) => is_loop,
        (Some(wanted), label) => {
            label.as_ref().is_some_and(|label| is_same_name(&wanted.ident, &label.ident))
        }
    }
}

impl Normaliser<'_> {
    pub(super) fn jump(&mut self, target: Target) -> Stmt {
        let node = if self.is_dead { Node::Never } else { Node::Jump(target) };
        ir::statement(self.cx.call(node, Span::call_site(), []))
    }

    pub(super) fn breakable(&self, label: &Option<Lifetime>) -> Option<&Breakable> {
        self.breakables.iter().rfind(|outer| is_meant(label, &outer.label, outer.head.is_some()))
    }

    /// Runs `fill` with a destination that is reached from anywhere: a label after it, if need be.
    pub(super) fn joining(
        &mut self,
        to: Destination,
        kind: PointKind,
        fill: impl FnOnce(&mut Self, Destination),
    ) {
        if to.then.is_some() || to.sink == Sink::Return {
            return fill(self, to);
        }
        let label = self.new_point(kind);
        let steps = self.steps_of(|this| fill(this, Destination { then: Some(label), ..to }));
        self.push(Step::Block(label, steps));
    }

    /// The statements that send `value` to `to`.
    pub(super) fn deliver(&mut self, value: Expr, to: Destination) -> Vec<Stmt> {
        let is_never = matches!(self.cx.node(&value), Some(Node::Never));
        if is_never || (!to.sink.is_wanted() && ir::diverges(&value, self.cx)) {
            return vec![ir::statement(value)];
        }
        self.declare_sink(to.sink);
        let value = self.constructed(value, to);
        if let Sink::Local(local) = to.sink
            && let hint @ (TypeHint::Scalar | TypeHint::LikeScalar) = hint_of_value(&value, self.cx)
            && self.cx[local].hint == TypeHint::Unknown
        {
            self.cx[local].hint = hint;
        }
        let is_nothing =
            !to.sink.is_wanted() && matches!(&value, Expr::Tuple(unit) if unit.elems.is_empty());
        let stored = (!is_nothing).then(|| to.sink.statement(value, self.cx));
        stored.into_iter().chain(to.then.map(|target| self.jump(target))).collect()
    }

    pub(super) fn declare_sink(&mut self, sink: Sink) {
        if let Sink::Local(local) = sink {
            self.declare_in(self.homes[&local], local);
        }
    }

    /// Rewrites each `break` and `continue` that leaves `expr`, which does not suspend.
    pub(super) fn retarget(&mut self, expr: &mut Expr) {
        if !self.breakables.is_empty() {
            Retargeter { normaliser: self, inner: Vec::new() }.visit_expr_mut(expr);
        }
    }
}

struct Retargeter<'a, 'b> {
    normaliser: &'a mut Normaliser<'b>,
    /// The labels of the loops and blocks inside the expression, and whether each is a loop.
    inner: Vec<(Option<Lifetime>, bool)>,
}

impl Retargeter<'_, '_> {
    fn outer(&self, wanted: &Option<Lifetime>) -> Option<&Breakable> {
        let is_inner = self.inner.iter().any(|(label, is_loop)| is_meant(wanted, label, *is_loop));
        self.normaliser.breakable(wanted).filter(|_| !is_inner)
    }

    fn inside(&mut self, label: &Option<syn::Label>, is_loop: bool, walk: impl FnOnce(&mut Self)) {
        self.inner.push((label.as_ref().map(|label| label.name.clone()), is_loop));
        walk(self);
        self.inner.pop();
    }
}

impl VisitMut for Retargeter<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Async(_) | Expr::Closure(_) => {}
            Expr::ForLoop(looping) => {
                self.visit_expr_mut(&mut looping.expr);
                self.inside(&looping.label, true, |this| this.visit_block_mut(&mut looping.body));
            }
            Expr::Loop(syn::ExprLoop { label, .. }) | Expr::While(syn::ExprWhile { label, .. }) => {
                self.inside(&label.clone(), true, |this| visit_mut::visit_expr_mut(this, expr));
            }
            Expr::Block(block) => {
                self.inside(&block.label, false, |this| this.visit_block_mut(&mut block.block))
            }
            Expr::Break(jump) => {
                jump.expr.iter_mut().for_each(|value| self.visit_expr_mut(value));
                if let Some(exit) = self.outer(&jump.label).map(|outer| outer.exit) {
                    let value = jump.expr.take().map_or_else(ir::unit, |value| *value);
                    *expr = ir::sequence(self.normaliser.deliver(value, exit));
                }
            }
            Expr::Continue(jump) => {
                if let Some(head) = self.outer(&jump.label).and_then(|outer| outer.head) {
                    *expr = ir::sequence(vec![self.normaliser.jump(head)]);
                }
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
