//! Ending the scopes of slots: in a statement, at a jump, or by a guard.

use proc_macro2::Span;
use syn::{Expr, Stmt, parse_quote};

use super::{Machine, Speller, spell_layout};
use crate::ir::{self, LocalId, Node, Target, spliced};
use crate::p7_storage::Layout;

impl Speller<'_> {
    pub(super) fn with_remainders(&self, locals: &[LocalId]) -> Vec<LocalId> {
        let left_of = |owner| {
            self.remainders
                .values()
                .filter(move |remainder| remainder.owner == owner)
                .map(|remainder| remainder.slot)
        };
        let slots = locals.iter().copied().filter(|&local| self.machine.storage.is_slot(local));
        slots.flat_map(|local| [local].into_iter().chain(left_of(local))).collect()
    }

    pub(super) fn end(&self, locals: &[LocalId]) -> Expr {
        match &self.with_remainders(locals)[..] {
            [] => spliced(Vec::new()),
            [only] => self.on_slot(*only, "end", Span::mixed_site(), []),
            all => {
                let slots = spell_layout(
                    &Layout::flat(all),
                    &|local| self.machine.storage.name(local, self.cx),
                    self.cx,
                );
                ir::call(self.cx.runtime("end"), [parse_quote!(#slots)])
            }
        }
    }

    pub(super) fn goto(&self, target: Target, ends: &[LocalId]) -> Expr {
        let Machine { cut, vocabulary, .. } = self.machine;
        let (state, owner, variant) =
            (&vocabulary.state, &vocabulary.state_type, &vocabulary.variants[cut.index_of(target)]);
        let change = [ir::statement(self.end(ends)), parse_quote!(*#state = #owner::#variant;)];
        spliced(
            change
                .into_iter()
                .chain(vocabulary.leave(self.machine.kind(target), self.cx))
                .collect(),
        )
    }

    /// Gives a block that starts with `EndWithBlock` its guard, which is older than its other locals.
    pub(super) fn guard_block(&mut self, stmts: &mut Vec<Stmt>) -> Option<()> {
        let [Stmt::Expr(marker, _), before_tail @ .., _] = &stmts[..] else { return None };
        let Node::EndWithBlock(locals) = self.cx.node(marker)? else { return None };
        let oldest = self.slot(*self.with_remainders(locals).first()?, Span::mixed_site());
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
