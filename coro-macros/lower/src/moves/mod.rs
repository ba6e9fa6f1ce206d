//! Pass 3: makes every move one that a state can follow.
//!
//! Afterwards each mention knows whether it is the last, and a local that reaches a boundary is
//! whole or gone. What is left of one that was taken apart belongs to its *heirs*, which are
//! declared beside it and so drop in its place.
//!
//! ```text
//! let pair = make();              let pair = make(); let pair_rest;
//! let (a, _) = pair;          →   let (a, rest) = pair; pair_rest = rest;
//! yield_now!();                   yield_now!();
//! ```

mod unpin;

use std::collections::BTreeSet;

use quote::quote;

use crate::flow::Facts;
use crate::methods;
use crate::patterns::{Leftover, Refs, destructor_checks, dismantle, empties_option};
use crate::source::locate;
use crate::storage::SlotReason;
use crate::tree::*;

pub fn settle_moves(body: &mut Body, cx: &mut Context) {
    let mut facts = Facts::of_source(body, cx);
    facts.mark_last_uses(&mut body.block);
    crate::lints::note_lost_warnings(body, &facts, cx);
    let mut slotted = BTreeSet::new();
    for boundary in facts.boundaries() {
        let needs_slot =
            |&&id: &&LocalId| SlotReason::of(&cx.locals[id], facts.status(&boundary, id)).is_some();
        slotted.extend(boundary.scope.iter().filter(needs_slot));
    }
    if unpin::unpin(&mut body.block, &facts, &slotted, cx) {
        facts = Facts::of_source(body, cx);
        facts.mark_last_uses(&mut body.block);
    }
    Mover { cx, facts, slotted }.block(&mut body.block);
}

struct Mover<'a> {
    cx: &'a mut Context,
    facts: Facts,
    /// The locals that are likely to get a slot.
    slotted: BTreeSet<LocalId>,
}

/// What has to run around a pattern that now takes all of a local.
#[derive(Default)]
struct Takeover {
    checks: Vec<Expr>,
    inheritance: Vec<Stmt>,
}

impl Mover<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts) {
            let mut takeover = Takeover::default();
            match &mut stmt {
                Stmt::Let(binding) => {
                    binding.otherwise.iter_mut().for_each(|otherwise| self.block(otherwise));
                    if let Some(init) = &mut binding.init {
                        self.expr(init);
                        takeover = self.test(&mut binding.pattern, init, false);
                    }
                }
                other => other.for_each_child_mut(&mut |child, _| self.expr(child)),
            }
            block.stmts.extend(takeover.checks.into_iter().map(Stmt::semi));
            block.stmts.push(stmt);
            block.stmts.extend(takeover.inheritance);
        }
        block.tail.iter_mut().for_each(|tail| self.expr(tail));
    }

    fn expr(&mut self, expr: &mut Expr) {
        let mut checks = Vec::new();
        match &mut expr.kind {
            Kind::Block { block, .. } => self.block(block),
            Kind::If(branch) => {
                self.links(&mut branch.links, &mut branch.then);
                branch.otherwise.iter_mut().for_each(|otherwise| self.expr(otherwise));
            }
            Kind::Loop(looping) => match &mut looping.head {
                LoopHead::Always => self.block(&mut looping.body),
                LoopHead::While(links) => self.links(links, &mut looping.body),
                LoopHead::For(_, iterable) => {
                    self.expr(iterable);
                    self.block(&mut looping.body);
                }
            },
            _ => expr.for_each_child_mut(&mut |child, _| self.expr(child)),
        }
        match &mut expr.kind {
            Kind::Form(form) => self.receiver(form),
            Kind::Match(branch) => {
                for arm in &mut branch.arms {
                    let takeover =
                        self.take_over(&mut arm.pattern, &branch.scrutinee, !arm.guard.is_empty());
                    if !takeover.inheritance.is_empty() {
                        arm.make_block(self.cx).stmts.splice(0..0, takeover.inheritance);
                    }
                    checks.extend(takeover.checks);
                }
            }
            _ => {}
        }
        checks.dedup_by_key(|check| check.as_form().map(|form| form.template.to_string()));
        if !checks.is_empty() {
            *expr = Expr::block(Block::of(
                checks.into_iter().map(Stmt::semi).collect(),
                Some(expr.take()),
            ));
        }
    }

    fn links(&mut self, links: &mut Vec<Link>, then: &mut Block) {
        self.block(then);
        let count = links.len();
        for (index, mut link) in std::mem::take(links).into_iter().enumerate() {
            self.expr(&mut link.value);
            let pattern = link.pattern.as_mut();
            let takeover = pattern
                .map(|pattern| self.test(pattern, &mut link.value, index + 1 < count))
                .unwrap_or_default();
            links.extend(takeover.checks.into_iter().map(|check| Link::new(None, check)));
            links.push(link);
            if index + 1 == count {
                then.stmts.splice(0..0, takeover.inheritance);
            } else if !takeover.inheritance.is_empty() {
                let inherit = Block::of(takeover.inheritance, Some(Expr::literal(quote!(true))));
                links.push(Link::new(None, Expr::block(inherit).parenthesised()));
            }
        }
    }

    /// The local, if `site` is where it is last read and what is left of it matters.
    fn dying(&self, value: &Expr, site: SiteId) -> Option<LocalId> {
        let local = value.as_local()?.local;
        let matters = self.facts.is_held_ahead(site, local) || self.slotted.contains(&local);
        let is_dying =
            self.cx.locals[local].shape.may_need_drop() && self.facts.is_dead(site, local);
        (matters && is_dying).then_some(local)
    }

    /// A pattern that is the only one tried on `value`.
    fn test(&mut self, pattern: &mut Pattern, value: &mut Expr, is_guarded: bool) -> Takeover {
        let is_last =
            value.as_local().is_some_and(|mention| self.dying(value, mention.site).is_some());
        if is_last && empties_option(&pattern.syntax) {
            *value = value.take().moved();
        }
        if pattern.simple().is_some() {
            Takeover::default()
        } else {
            self.take_over(pattern, value, is_guarded)
        }
    }

    fn take_over(&mut self, pattern: &mut Pattern, value: &Expr, is_guarded: bool) -> Takeover {
        let mut takeover = Takeover::default();
        let Some(owner) = self.dying(value, pattern.site) else { return takeover };
        // A `ref` binding beside one that moves will point at an heir, too late for a guard.
        let moves = pattern.bindings.iter().any(|&id| !self.cx.locals[id].by_ref);
        let refs = if moves && !is_guarded { Refs::BecomeLeftovers } else { Refs::Prevent };
        let Some(dismantled) = dismantle(pattern, refs, self.cx) else {
            self.cx.locals.forbid_moves(&pattern.bindings);
            return takeover;
        };
        // A pattern without bindings moves nothing. And if the owner is assigned again, its
        // leftovers drop then, which an heir would miss.
        let stays = pattern.bindings.is_empty() || self.facts.is_named_after(pattern.site, owner);
        if stays && !dismantled.leftovers.is_empty() {
            return takeover;
        }
        *pattern = Pattern { takes: Some(owner), ..dismantled.pattern };
        for Leftover { local, viewer } in dismantled.leftovers {
            let heir = self.cx.heir(owner, "rest", Shape::Unknown);
            self.cx.locals[heir].mutable = self.cx.locals[owner].mutable;
            let leftover = self.cx.last_use(local);
            takeover.inheritance.push(self.cx.assign(heir, leftover));
            if let Some(viewer) = viewer {
                let (place, is_mutable) =
                    (self.cx.mention(heir, false), self.cx.locals[viewer].shape == Shape::MutRef);
                self.cx.locals[viewer].by_ref = false;
                let view = if is_mutable { place.borrowed_mutably() } else { place.borrowed() };
                takeover.inheritance.push(self.cx.define(viewer, view));
            }
        }
        for check in destructor_checks(&dismantled.taken_apart, self.cx) {
            let (check_place, place) = (self.cx.names.runtime("check_place"), hole(0));
            let operands = vec![Operand::new(Access::Look, self.cx.mention(owner, false))];
            let template = locate(quote!(#check_place(&raw const #place, #check)), value.span);
            takeover.checks.push(Expr::form(Role::Comparison, template, operands));
        }
        takeover
    }

    /// The machine lets rustc decide whether a call consumes its receiver, but that hides the
    /// types of a closure's parameters. So for such calls we guess, and have the guess checked.
    fn receiver(&mut self, form: &mut Form) {
        let Role::Method(name) = &form.role else { return };
        let Some(&Mention { local, site, last, .. }) = form.operands[0].expr.as_local() else {
            return;
        };
        let matters = self.facts.is_held_ahead(site, local) || self.slotted.contains(&local);
        let shape = self.cx.locals[local].shape;
        if last && matters && shape.may_be_consumed() && form.infers_closure_params() {
            let consumes = methods::consumes(name);
            form.decide_receiver(consumes, self.cx);
        }
    }
}
