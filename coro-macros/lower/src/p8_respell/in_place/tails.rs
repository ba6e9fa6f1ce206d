//! The names that a macro needs in the tail of a block.
//!
//! Before edition 2024, the temporaries of a tail outlive the block's locals. A `view!` ends the temporaries inside it,
//! so it has to go around those locals too:
//!
//! ```text
//! { let n = 1; show!(text, n) }  →  view!(*text_ptr, text => { let n = 1; show!(text, n) })
//! ```

use proc_macro2::Span;
use syn::{Block, Expr, Ident, Stmt, parse_quote};

use super::{Binding, Speller};
use crate::guesses::{self, MacroUse};
use crate::ir::{self, LocalId, Node};
use crate::p8_respell::restore;
use crate::prepare::Edition;

impl Speller<'_> {
    /// If the block is no temporary scope, its views go around the statement that it is in.
    pub(super) fn bind_around_tail(
        &mut self,
        bindings: Vec<Binding>,
        block: &mut Block,
        is_temporary_scope: bool,
    ) {
        if bindings.is_empty() {
            return;
        }
        let tail = block.stmts.len() - 1;
        let first_local = self.first_local(&block.stmts[..tail]);
        let is_wide = (first_local.is_some() || !is_temporary_scope)
            && self.plan.editions.at(block.brace_token.span.open()) < Edition::E2024
            && !self.has_to_be_narrow(&bindings, &block.stmts[tail]);
        // A `&mut` has to be made at the same place in the step and in the twin, whose blocks start differently.
        let (lets, views): (Vec<_>, Vec<_>) =
            bindings.into_iter().partition(|it| is_wide && it.usage != Some(MacroUse::Shared));
        if let (Stmt::Expr(value, _), false) = (&mut block.stmts[tail], lets.is_empty()) {
            restore::restore_expr(value, self.names, self.cx);
            let lets = Vec::from_iter(lets.into_iter().flat_map(|it| self.as_statements(it)));
            block.stmts.splice(tail..tail, lets);
        }
        if views.is_empty() || (is_wide && !is_temporary_scope) {
            return views.into_iter().for_each(|binding| self.add_binding(binding));
        }
        let mut stmts = block.stmts.split_off(first_local.filter(|_| is_wide).unwrap_or(tail));
        let scope = match &mut stmts[..] {
            [Stmt::Expr(only, None)] => ir::take(only),
            _ => ir::block_expr(Block { stmts, ..*block }),
        };
        block.stmts.push(Stmt::Expr(self.bind_all(views, scope), None));
    }

    /// Where a wide view starts. An item is visible in all of its block, so the view then takes all of that, but for
    /// the twin's declarations of slots.
    fn first_local(&self, stmts: &[Stmt]) -> Option<usize> {
        let first = stmts.iter().position(|stmt| self.may_declare(stmt))?;
        let declares_slots = |stmt: &&Stmt| matches!(stmt, Stmt::Expr(marker, _) if matches!(self.cx.node(marker), Some(Node::Declare(_))));
        let has_items = stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_)));
        Some(if has_items { stmts.iter().take_while(declares_slots).count() } else { first })
    }

    /// A wide view may start before its local is declared, where the name means another local or none. That is no
    /// matter for a macro of a crate that we know, which leaves no temporaries. Any other is refused if a local on the
    /// stack could be mistaken for the kept one.
    fn has_to_be_narrow(&mut self, bindings: &[Binding], tail: &Stmt) -> bool {
        let views = bindings.iter().filter(|it| it.usage == Some(MacroUse::Shared));
        let locals = Vec::from_iter(views.filter_map(|it| it.local));
        let is_renamed = |local: &LocalId| {
            self.plan
                .storage
                .twin_names
                .get(local)
                .is_some_and(|name| *name != self.visible_name(*local))
        };
        let mistaken = locals.iter().copied().find(|&local| self.has_namesake_on_stack(local));
        if mistaken.is_none() && !locals.iter().any(is_renamed) {
            return false;
        }
        if let Stmt::Expr(marker, _) = tail
            && let Some(Node::Unknown(unknown)) = self.cx.node(marker).cloned()
            && guesses::has_no_temporaries(&unknown.call, self.cx)
        {
            return self.prove_library(&unknown.call);
        }
        if let Some(name) = mistaken.map(|local| self.cx[local].name.clone()) {
            let message = format!(
                "a macro at the end of a block names this `{name}`, and another local has that name too; rename one, \
                 or give the macro a statement of its own"
            );
            self.cx.error(name.span(), message);
        }
        false
    }

    fn has_namesake_on_stack(&self, local: LocalId) -> bool {
        self.cx.local_ids().any(|other| {
            other != local
                && self.cx[other].origin.is_written()
                && !self.plan.storage.is_slot(other)
                && guesses::is_same_name(&self.cx[other].name, &self.cx[local].name)
        })
    }

    /// As [`Self::bind_around`], for the rest of a block. A shared binding has no such form.
    fn as_statements(&self, Binding { name, place, usage, .. }: Binding) -> Vec<Stmt> {
        let [exclusive, anchor] = ["exclusive", "Anchor"].map(|item| self.cx.runtime(item));
        match usage {
            None => parse_quote!(macro_rules! #name { () => { #place } }),
            Some(MacroUse::Reborrowed) => parse_quote!(let #name = &mut *#place;),
            Some(_) if self.is_twin() => parse_quote!(let #name = #exclusive(&mut #place);),
            Some(_) => {
                let held = Ident::new("_anchor", Span::mixed_site());
                parse_quote!(let #name = #exclusive(&mut #place); let #held = #anchor(&#name.1);)
            }
        }
    }

    fn may_declare(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Expr(Expr::Block(inner), _) => {
                ir::is_spliced(inner) && !inner.block.stmts.is_empty()
            }
            Stmt::Expr(call, _) => matches!(self.cx.node(call), Some(Node::Unknown(_))),
            _ => matches!(stmt, Stmt::Local(_)),
        }
    }
}
