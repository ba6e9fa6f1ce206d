//! Ending the scopes of slots.
//!
//! | Where | Machine |
//! | --- | --- |
//! | At the end of a block, or at a jump | `text_slot.end()`, or `end((a_slot, b_slot))` |
//! | After a statement's temporaries | `within(&frame.scope(oldest), value)` |
//! | Before the temporaries of a block's tail | `let _scope = frame.scope(oldest);` |

use proc_macro2::Span;
use quote::quote;
use syn::{Expr, Stmt, parse_quote};

use super::{Leaf, Plan, Program, Speller, spell_layout, twin};
use crate::ir::{self, LocalId, Node, Target, spliced};
use crate::p5_normalise::PointKind;
use crate::p7_storage::SlotTree;
use crate::syntax::source::locate;

impl Speller<'_> {
    /// The slots among `locals`. In the machine, each is followed by those for what patterns leave of it.
    pub(super) fn with_remainders(&self, locals: &[LocalId]) -> Vec<LocalId> {
        let left_of = |owner| {
            let remainders = self.remainders.values().filter(|_| !self.is_twin());
            remainders
                .filter(move |remainder| remainder.owner == owner)
                .map(|remainder| remainder.slot)
        };
        let slots = locals.iter().copied().filter(|&local| self.plan.storage.is_slot(local));
        slots.flat_map(|local| [local].into_iter().chain(left_of(local))).collect()
    }

    /// Several slots as one `Scope` of `coro-core`.
    pub(super) fn slots(&self, slots: &[LocalId]) -> Expr {
        let name = |local| self.plan.storage.slot_name(local, self.cx);
        let slots = spell_layout(&SlotTree::flat(slots), &name, self.cx);
        parse_quote!(#slots)
    }

    pub(super) fn end(&mut self, locals: &[LocalId], at: Span) -> Expr {
        let slots = self.with_remainders(locals);
        if slots.len() > 1 && !self.is_twin() {
            let (end, slots) = (self.cx.runtime("end"), self.slots(&slots));
            let call = locate(quote!(#end(#slots)), at);
            return parse_quote!(#call);
        }
        let ends = slots.into_iter().rev().map(|slot| self.leaf(slot, Leaf::End, at));
        spliced(ends.map(ir::statement).collect())
    }

    /// Evaluates `value`, drops its temporaries, and then ends the slots from `oldest` on. The twin
    /// ends them in its next statement.
    pub(super) fn end_with_statement(&mut self, oldest: LocalId, value: Expr) -> Expr {
        if self.is_twin() {
            return ir::call(self.cx.runtime("temporary"), [value]);
        }
        let (frame, oldest) = (self.cx.names.shared("frame"), self.slot(oldest, Span::call_site()));
        ir::call(self.cx.runtime("within"), [parse_quote!(&#frame.scope(#oldest)), value])
    }

    pub(super) fn goto(&mut self, target: Target, ends: &[LocalId]) -> Expr {
        if let Program::Twin(points) = self.program {
            let label = twin::label(target);
            return match points[target.0] {
                PointKind::LoopHead(_) => parse_quote!(continue #label),
                _ => parse_quote!(break #label),
            };
        }
        let Plan { cut, generated, .. } = self.plan;
        let (state, owner, variant) =
            (&generated.state, &generated.state_type, &generated.variants[cut.index_of(target)]);
        let in_scope = &cut.arms[cut.index_of(target)].in_scope;
        if in_scope.iter().any(|local| self.may_be_copied.contains(local)) {
            self.cx.fault("a local outlives its stack copy");
        }
        let kind = self.plan.kind(target);
        let leave = generated.leave(kind, self.cx);
        let mut stmts = generated.jump(kind, quote!(*#state = #owner::#variant; #leave));
        stmts.insert(0, ir::statement(self.end(ends, generated.location(kind))));
        spliced(stmts)
    }

    /// Gives a block that starts with `EndWithBlock` its guard, which is older than its other locals.
    pub(super) fn guard_block(&mut self, stmts: &mut Vec<Stmt>) -> Option<()> {
        let [Stmt::Expr(marker, _), before_tail @ .., _] = &stmts[..] else { return None };
        let Node::EndWithBlock(locals) = self.cx.node(marker)? else { return None };
        let oldest = self.slot(*self.with_remainders(locals).first()?, Span::call_site());
        let jumps = self.cx.markers(
            |finder| before_tail.iter().for_each(|stmt| finder.visit_stmt(stmt)),
            |node| matches!(node, Node::Goto { .. }),
        );
        let [guard, frame] = ["_scope", "frame"].map(|hint| self.cx.names.shared(hint));
        if jumps.is_empty() {
            stmts[0] = parse_quote!(let #guard = #frame.scope(#oldest););
        } else {
            // A suspension leaves the block too, and must end nothing.
            stmts[0] = parse_quote!(let #guard;);
            stmts.insert(stmts.len() - 1, parse_quote!(#guard = #frame.scope(#oldest);));
        }
        Some(())
    }
}
