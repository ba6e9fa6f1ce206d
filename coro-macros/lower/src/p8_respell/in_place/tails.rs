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
        let lets = Vec::from_iter(lets.into_iter().flat_map(|it| self.as_statements(it)));
        block.stmts.splice(tail..tail, lets);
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

    /// Where a wide view starts. An item is visible in all of its block, so the view then takes all of that.
    fn first_local(&self, stmts: &[Stmt]) -> Option<usize> {
        let first = stmts.iter().position(|stmt| self.may_declare(stmt))?;
        Some(if stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_))) { 0 } else { first })
    }

    /// The twin cannot start a view ahead of the declaration of a local that it has renamed. A macro of a crate that we
    /// know leaves no temporaries, so it needs no wide view.
    fn has_to_be_narrow(&mut self, bindings: &[Binding], tail: &Stmt) -> bool {
        let is_renamed = |local: LocalId| {
            self.plan
                .storage
                .twin_names
                .get(&local)
                .is_some_and(|name| *name != self.visible_name(local))
        };
        let Stmt::Expr(marker, _) = tail else { return false };
        let Some(Node::Unknown(unknown)) = self.cx.node(marker).cloned() else { return false };
        bindings.iter().filter_map(|it| it.local).any(is_renamed)
            && guesses::has_no_temporaries(&unknown.call, self.cx)
            && self.prove_library(&unknown.call)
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
            Stmt::Expr(call, _) => {
                matches!(self.cx.node(call), Some(Node::Declare(_) | Node::Unknown(_)))
            }
            _ => matches!(stmt, Stmt::Local(_)),
        }
    }
}
