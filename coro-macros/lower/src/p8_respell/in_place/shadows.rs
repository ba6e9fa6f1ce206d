//! Parts that move out of a local's shadow. See `machine/remainder.rs` in `coro-core`.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Stmt, parse_quote, parse_quote_spanned};

use super::Speller;
use crate::guesses;
use crate::ir::{self, LocalId, Node, Place, Usage};
use crate::syntax::names::respanned;
use crate::syntax::tokens::first_span;

impl Speller<'_> {
    /// Those of the shadow and of its follower.
    fn shadow_names(&mut self, local: LocalId) -> [Ident; 2] {
        let name = self.machine.storage.name(local, self.cx);
        ["shadow", "follower"].map(|role| {
            respanned(&self.cx.names.shared(&format!("{}_{role}", name.unraw())), name.span())
        })
    }

    /// `rest` are the statements that follow.
    pub(super) fn reserve(&mut self, stmt: &Stmt, rest: &[Stmt]) -> Option<Stmt> {
        let Stmt::Expr(marker, _) = stmt else { return None };
        let &Node::Reserve(local) = self.cx.node(marker)? else { return None };
        let is_its = |node: &Node| matches!(node, Node::Shadow(other) if *other == local);
        self.cx
            .markers(|finder| rest.iter().for_each(|stmt| finder.visit_stmt(stmt)), is_its)
            .first()
            .filter(|_| self.is_slot(local))?;
        let [shadow, follower] = self.shadow_names(local);
        Some(parse_quote!(let (mut #shadow, #follower);))
    }

    pub(super) fn shadow(&mut self, local: LocalId, marker: &mut Expr) -> Expr {
        if !self.is_slot(local) {
            return ir::unit();
        }
        self.closure_depth += 1;
        ir::walk_expr(self, marker);
        self.closure_depth -= 1;
        self.cx.names.import_trait("MovesParts");
        let ([shadow, follower], slot) =
            (self.shadow_names(local), self.slot(local, Span::mixed_site()));
        let (frame, follow) = (self.cx.names.shared("frame"), self.cx.runtime("follow"));
        let parts = ir::call(self.cx.runtime("parts"), ir::take_operands(marker));
        self.shadowed.insert(local);
        ir::spliced(vec![
            parse_quote!(#shadow = #parts.shadow(#slot);),
            parse_quote!(#follower = #follow(#slot, &raw mut #shadow, #frame.scope(#slot));),
        ])
    }

    /// The local with a shadow that `place` may move out of.
    pub(super) fn shadow_of(&self, place: &Expr) -> Option<LocalId> {
        let mention = self.cx.mentioned(Place::of(place).root)?;
        let may_move =
            mention.usage != Usage::Again && self.closure_depth == 0 && !guesses::is_indexed(place);
        (may_move && self.shadowed.contains(&mention.local)).then_some(mention.local)
    }

    /// Makes `place` one in the shadow, and gives the statement that has to come first.
    pub(super) fn spell_shadow(&mut self, place: &mut Expr) -> Option<Stmt> {
        let [shadow, follower] = self.shadow_names(self.shadow_of(place)?);
        let root = ir::root_mut(place);
        let at = first_span(root);
        let shadow = respanned(&shadow, shadow.span().located_at(at));
        *root = parse_quote_spanned!(at=> #shadow.0);
        Some(parse_quote!(#follower.sync(());))
    }

    /// `..base` is read after the last field.
    pub(super) fn shadow_base(&mut self, literal: &mut syn::ExprStruct) -> Option<()> {
        let (base, last) = (literal.rest.as_mut()?, literal.fields.last_mut()?);
        let [_, follower] = self.shadow_names(self.shadow_of(base)?);
        self.spell_shadow(base);
        last.expr = ir::method_call(
            ir::path(follower),
            "sync",
            Span::mixed_site(),
            [ir::take(&mut last.expr)],
        );
        Some(())
    }
}

pub fn after_sync(sync: Option<Stmt>, value: Expr) -> Expr {
    match sync {
        Some(sync) => ir::block_expr(ir::block(vec![sync, Stmt::Expr(value, None)])),
        None => value,
    }
}
