//! Branches and loops that have a suspension inside.

use std::mem;

use quote::quote;

use super::{Destination, Normaliser, Step};
use crate::tree::*;

impl Normaliser<'_> {
    pub(super) fn lazy(
        &mut self,
        op: syn::BinOp,
        left: Expr,
        right: Expr,
        destination: Destination,
    ) {
        let is_and = matches!(op, syn::BinOp::And(_));
        let decided = Expr::literal(if is_and { quote!(false) } else { quote!(true) });
        let (then, otherwise) = if is_and { (right, decided) } else { (decided, right) };
        let (links, then) = (vec![Link::new(None, left)], Block::of(Vec::new(), Some(then)));
        self.if_expression(If { links, then, otherwise: Some(otherwise) }, destination);
    }

    pub(super) fn if_expression(&mut self, branch: If, destination: Destination) {
        let If { mut links, then, otherwise } = branch;
        let temporaries =
            Vec::from_iter(links.iter_mut().flat_map(|link| mem::take(&mut link.temporaries)));
        self.scope(|this| {
            this.declare(&temporaries);
            for link in &mut links {
                link.pattern.iter().for_each(|pattern| this.check_constants(pattern));
                link.value = this.value(link.value.take());
            }
            let then = this.collect(|this| this.block(then, destination));
            let otherwise = this.collect(|this| match otherwise {
                None => this.finish(Expr::unit(), destination),
                Some(otherwise) => {
                    this.release(&temporaries);
                    this.branch(otherwise, destination);
                }
            });
            this.steps.push(Step::If { links, then, otherwise });
        });
    }

    pub(super) fn match_expression(&mut self, branch: Match, destination: Destination) {
        branch.arms.iter().for_each(|arm| self.check_constants(&arm.pattern));
        let scrutinee = self.value(branch.scrutinee);
        let mut arms = Vec::new();
        for mut arm in branch.arms {
            let steps = self.collect(|this| this.branch(arm.body.take(), destination));
            arms.push((arm, steps));
        }
        self.steps.push(Step::Match { scrutinee, arms });
    }

    /// A branch is a scope already, so its block needs no other.
    fn branch(&mut self, body: Expr, destination: Destination) {
        match body.kind {
            Kind::Block { keyword, target: None, block }
                if keyword.is_empty() && body.attrs.is_empty() =>
            {
                self.block(block, destination);
            }
            _ => self.lower(body, destination),
        }
    }

    pub(super) fn labelled_block(
        &mut self,
        mut expr: Expr,
        target: TargetId,
        destination: Destination,
    ) {
        self.deliver_breaks(&mut expr, target, destination);
        let Kind::Block { block, .. } = expr.kind else { return };
        let body = self.collect(|this| this.block(block, destination));
        self.steps.push(Step::Target { target, head: None, body });
    }

    /// `while` and `for` become `head: if condition { body; goto head }`.
    pub(super) fn loop_expression(&mut self, mut expr: Expr, destination: Destination) {
        let Kind::Loop(looping) = &expr.kind else { return };
        let (target, is_endless) = (looping.target, matches!(looping.head, LoopHead::Always));
        if is_endless {
            self.deliver_breaks(&mut expr, target, destination);
        }
        let Kind::Loop(looping) = expr.kind else { return };
        let Loop { head, mut body, source, .. } = *looping;
        body.stmts.extend(body.tail.take().map(|tail| Stmt::unit(*tail)));
        if !body.diverges() {
            let again = Jump { tokens: quote!(continue), target, is_break: false, value: None };
            body.stmts.push(Stmt::semi(Expr::generated(Kind::Jump(Box::new(again)))));
        }
        self.scope(|this| {
            let links = match head {
                LoopHead::Always => Vec::new(),
                LoopHead::While(links) => links,
                LoopHead::For(pattern, iterable) => vec![this.next_item(*pattern, *iterable)],
            };
            let body = this.collect(|this| match is_endless {
                true => this.block(body, Destination::Unit),
                false => {
                    this.if_expression(If { links, then: body, otherwise: None }, Destination::Unit)
                }
            });
            this.steps.push(Step::Target { target, head: Some(source), body });
        });
        if !is_endless {
            self.finish(Expr::unit(), destination);
        }
    }

    /// Starts the iterator, and returns the test `let Some(pattern) = iter.next()`.
    fn next_item(&mut self, mut pattern: Pattern, iterable: Expr) -> Link {
        let is_range = iterable.shape(&self.cx.locals) == Shape::Range;
        let iter = self.cx.generate(
            "iter",
            Origin::Iterator,
            if is_range { Shape::Range } else { Shape::Unknown },
        );
        let names = &self.cx.names;
        let (into_iterator, iterator, some) =
            (names.runtime("IntoIterator"), names.runtime("Iterator"), names.runtime("Some"));
        let started = Expr::call(quote!(#into_iterator::into_iter), self.value(iterable));
        let start = self.cx.define(iter, started);
        self.run(start);
        let (item, hole) = (&pattern.syntax, hole(0));
        pattern.syntax = syn::parse_quote!(#some(#item));
        let operands = vec![Operand::new(Access::Update, self.cx.mention(iter, false))];
        Link::new(
            Some(pattern),
            Expr::form(Role::Next, quote!(#iterator::next(&mut #hole)), operands),
        )
    }

    /// `break value` becomes `{ destination = value; break; }`.
    fn deliver_breaks(&mut self, expr: &mut Expr, target: TargetId, destination: Destination) {
        expr.rewrite(&mut |inner| {
            let Kind::Jump(jump) = &mut inner.kind else { return };
            if jump.target != target || !jump.is_break {
                return;
            }
            let value = jump.value.take().unwrap_or_else(Expr::unit);
            inner.suspends = false;
            let delivery = match destination {
                Destination::Return => {
                    *inner = Expr::generated(Kind::Return(Some(Box::new(value))));
                    return;
                }
                _ if value.diverges() => {
                    *inner = value;
                    return;
                }
                Destination::Assign { local, is_exposed } => self.deliver(local, is_exposed, value),
                Destination::Unit if value.is_nothing() => return,
                Destination::Unit | Destination::Diverge => Stmt::unit(value),
            };
            *inner = Expr::block(Block::of(vec![delivery, Stmt::semi(inner.take())], None));
        });
    }
}
