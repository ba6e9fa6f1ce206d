//! Closures and `async` blocks without `move` that name a local in a slot.
//!
//! rustc decides what such a closure captures, and how. The machine only gives it a place to capture
//! through, so the closure has the same captures as the one in the twin, which stays as it was written:
//!
//! ```text
//! |id| stats.seen.insert(*id)  →  { lend!(stats); |id| stats.0.0.seen.insert(*id) }
//! ```
//!
//! See `machine/in_place/lend.rs` in `coro-core`.

use proc_macro2::Span;
use quote::quote;
use syn::{Expr, Lifetime, Stmt, parse_quote};

use super::{Leaf, Speller};
use crate::guesses;
use crate::ir::{self, Access, LocalId, Origin, TypeHint, Usage, Use, Walk};
use crate::prepare::Edition;
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

impl Speller<'_> {
    pub(super) fn closure(&mut self, closure: &mut Expr) {
        let (written, at, is_move) =
            (closure.clone(), first_span(closure), ir::is_move_closure(closure));
        let mut captures = ir::captures(closure, self.cx);
        // `let _ = x;` is no use of `x`, and still needs the name.
        let mut ignored = self.cx.free_locals(closure);
        ignored.retain(|local| captures.iter().all(|(used, _)| used != local));
        captures.extend(ignored.into_iter().map(|local| (local, Vec::new())));

        let (mut on_stack, mut lent) = (self.on_stack.clone(), self.lent.clone());
        let (mut outside, mut given) = (Vec::new(), Vec::new());
        for (local, uses) in &captures {
            let (local, is_slot) = (*local, self.is_slot(*local));
            if !is_slot && !self.lent.contains(&local) {
                continue;
            }
            if is_move && !uses.is_empty() {
                outside.push(self.bind_moved(local, uses, &written, at));
                on_stack.insert(local, self.visible_name(local));
                lent.remove(&local);
                continue;
            }
            if is_move && self.plan.editions.at(at) == Edition::E2018 {
                let message = "in edition 2018 `let _ = x;` moves `x` into this closure; write `let _ = &x;`, which does so in every edition";
                self.cx.error(at, message);
            }
            if is_slot {
                let is_given = self.is_given(local, uses, &written);
                given.extend(is_given.then_some((
                    local,
                    if uses.iter().all(|used| used.mention.usage == Usage::Last) {
                        Usage::Last
                    } else {
                        Usage::MaybeLast
                    },
                )));
                outside.extend(self.lend(local, uses, is_given, &written));
                lent.insert(local);
            }
        }

        let outer = (
            std::mem::replace(&mut self.on_stack, on_stack),
            std::mem::replace(&mut self.lent, lent),
        );
        if !is_move && !self.is_twin() {
            self.capture_as_in_edition(
                closure,
                Vec::from_iter(captures.iter().map(|(local, _)| *local)),
            );
        }
        self.closure_depth += 1;
        self.closure_body(closure);
        self.closure_depth -= 1;
        (self.on_stack, self.lent) = outer;
        outside.push(Stmt::Expr(ir::take(closure), None));
        *closure = match self.is_twin() && !given.is_empty() {
            true => self.after_moving(given, outside, at),
            false => ir::sequence(outside),
        };
    }

    /// Whether the closure uses the local by value, for the last time. Then the machine gives it
    /// away, and the twin moves it. Otherwise the local is only lent, and rustc refuses to move it.
    fn is_given(&self, local: LocalId, uses: &[Use], closure: &Expr) -> bool {
        let is_by_value = |used: &Use| {
            let is_consumed = used.method.as_ref().is_some_and(guesses::consumes_receiver);
            (used.is_whole && (used.access == Access::Value || is_consumed))
                || (used.is_captured_by_move && guesses::captures_all(used, closure, self.cx))
        };
        let is_last = |used: &Use| match self.cx[local].hint {
            TypeHint::MutRef => used.mention.usage == Usage::Last,
            _ => self.may_move(used.mention),
        };
        !self.stack_copies.contains_key(&local)
            && uses.iter().any(is_by_value)
            && uses.iter().all(is_last)
    }

    /// What the machine runs just before it makes the closure.
    fn lend(&mut self, local: LocalId, uses: &[Use], is_given: bool, closure: &Expr) -> Vec<Stmt> {
        if self.is_twin() {
            // rustc checks a closure after a call's other arguments, but not one in a block.
            return vec![ir::statement(ir::unit())];
        }
        let (at, mut stmts) = (first_span(closure), Vec::new());
        let taken = self.taken_from_stack_copy(local, uses, closure);
        if !taken.is_empty() {
            let [_, copy_guard] = self.stack_copy_names(local);
            self.from_stack_copy.extend(taken.iter().map(|used| used.marker.clone()));
            stmts.push(parse_quote!((&#copy_guard).sync_own_fields();));
        }
        let (name, slot) =
            (self.cx.runtime(if is_given { "give" } else { "lend" }), self.slot(local, at));
        let call = locate(quote!(#name!(#slot);), at);
        stmts.push(parse_quote!(#call));
        stmts
    }

    /// The twin of `give!`. The locals count as moved afterwards, whatever the closure captures. The block
    /// has a label because an `if` and an `else` would lose the types of the closure's parameters.
    fn after_moving(
        &mut self,
        given: Vec<(LocalId, Usage)>,
        mut stmts: Vec<Stmt>,
        at: Span,
    ) -> Expr {
        let moved = Vec::from_iter(
            given.into_iter().map(|(local, usage)| self.leaf(local, Leaf::Take(usage), at)),
        );
        let name = Lifetime::new("'given", Span::mixed_site());
        let [any, forget] = ["any", "forget"].map(|item| self.cx.runtime(item));
        stmts.insert(0, parse_quote!(if #any() { #(#forget(#moved);)* break #name #any(); }));
        ir::parenthesised(ir::labelled(name, stmts), Span::mixed_site())
    }

    /// A closure of edition 2018 captures whole variables, so it would borrow the binding that `lend!`
    /// makes. With our span it captures places, and `_ = &x;` then makes it capture all of each local.
    fn capture_as_in_edition(&mut self, closure: &mut Expr, mut captured: Vec<LocalId>) {
        let at = first_span(closure);
        let has_self =
            captured.extract_if(.., |local| self.cx[*local].origin == Origin::Captured).count() > 0;
        let is_affected = has_self || captured.iter().any(|local| self.lent.contains(local));
        if !is_affected || (!captured.is_empty() && self.plan.editions.at(at) != Edition::E2018) {
            return;
        }
        let wholes = captured.into_iter().map(|local| self.cx.mention_at(local, Usage::Again, at));
        let mut first =
            Vec::from_iter(wholes.map(|whole| -> Stmt { parse_quote!(let _ = &#whole;) }));
        let ours = Span::mixed_site().located_at(at);
        match closure {
            Expr::Closure(closure) => {
                closure.inputs_begin.spans = [ours];
                closure.asyncness.iter_mut().for_each(|keyword| keyword.span = ours);
                first.push(Stmt::Expr(ir::take(&mut closure.body), None));
                *closure.body = ir::sequence(first);
            }
            Expr::Async(block) => {
                block.async_token.span = ours;
                block.block.stmts.splice(..0, first);
            }
            _ => {}
        }
    }

    fn closure_body(&mut self, closure: &mut Expr) {
        match closure {
            Expr::Closure(syn::ExprClosure { body, output, .. }) => {
                self.scope(body, Access::Value);
                if matches!(output, syn::ReturnType::Type(..)) && !matches!(**body, Expr::Block(_))
                {
                    **body = ir::block_expr(ir::block(vec![Stmt::Expr(ir::take(body), None)]));
                }
            }
            Expr::Async(syn::ExprAsync { block, .. }) => self.block(block),
            _ => {}
        }
    }
}
