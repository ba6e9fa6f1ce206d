//! Blocks, and the `let` of a single name.

use quote::quote;
use syn::{Block, Expr, Pat, Stmt, parse_quote};

use super::tails::Tail;
use super::{Binding, Leaf, Speller};
use crate::ir::{self, Access, Node, Walk, pattern, spliced};
use crate::syntax::imports::{items_of, prove_not_hidden};
use crate::syntax::tokens::count_word;

impl Speller<'_> {
    /// `is_temporary_scope` says that the temporaries of the block's tail drop with it in every edition.
    pub(super) fn statements(&mut self, block: &mut Block, is_temporary_scope: bool) {
        self.guard_block(&mut block.stmts);
        let outer = std::mem::take(&mut self.declarations);
        let (mut stmts, mut reserved) = (Vec::new(), Vec::new());
        let mut tail = Tail { is_temporary_scope, ..Tail::default() };
        let (stack_copies, may_be_copied) = (self.stack_copies.clone(), self.may_be_copied.clone());
        let mut rest = std::mem::take(&mut block.stmts).into_iter();
        while let Some(stmt) = rest.next() {
            let (pending, changes) = (self.changes.pending(), self.changes.count());
            match if let Stmt::Expr(marker, _) = &stmt { self.cx.node(marker) } else { None } {
                Some(Node::Reserve(local)) => reserved.push((stmts.len(), *local)),
                Some(Node::EndWithBlock(_)) if self.is_twin() => tail.cut_at = Some(stmts.len()),
                _ => {}
            }
            stmts.extend(self.prove_hides_no_slot(&stmt));
            let stmt = match stmt {
                Stmt::Local(local) => self.let_statement(local),
                Stmt::Expr(mut last, None) if rest.len() == 0 => {
                    tail.bindings = self.respell_tail(&mut last, block);
                    Stmt::Expr(last, None)
                }
                Stmt::Expr(mut call, _) if self.cx.is_enclosed_macro(&call) => {
                    let call = ir::root_mut(&mut call);
                    let bindings = self.bindings_of(|this| this.expr(call, Access::Value));
                    let braced = ir::block_expr(ir::block(vec![ir::statement(ir::take(call))]));
                    ir::statement(self.bind_all(bindings, braced))
                }
                Stmt::Expr(mut expr, mut semicolon) => {
                    self.dropped(&mut expr, semicolon.is_some());
                    if matches!(expr, Expr::Macro(_) | Expr::Call(_)) {
                        semicolon.get_or_insert_default();
                    }
                    Stmt::Expr(expr, semicolon)
                }
                Stmt::Item(_) | Stmt::Macro(_) => stmt,
            };
            stmts.extend(self.declarations.drain(..).chain([stmt]));
            self.changes.finish(pending);
            tail.changes_before.resize(stmts.len(), changes);
        }
        self.reserve(&mut stmts, &reserved);
        stmts.splice(..0, self.prove_slots_visible(&stmts));
        (block.stmts, self.declarations, self.stack_copies) = (stmts, outer, stack_copies);
        self.may_be_copied = may_be_copied;
        self.bind_around_tail(block, tail);
    }

    /// Respells a statement's expression. Its value drops before its temporaries, so it must not leave a `view!`.
    /// Without a semicolon it has to be `()`, which may decide types.
    fn dropped(&mut self, expr: &mut Expr, has_semicolon: bool) {
        let is_stored = matches!(
            self.cx.node(&*expr),
            Some(Node::Iterate(_) | Node::Send | Node::Start(_) | Node::Unit | Node::Write(_))
        );
        if is_stored || !ir::may_have_value(expr, self.cx) {
            return self.scope(expr, Access::Value);
        }
        let bindings = self.bindings_of(|this| this.expr(expr, Access::Value));
        if !bindings.is_empty() {
            self.bind_around_dropped(bindings, expr, has_semicolon);
        }
    }

    /// It is a function of its own to keep its values off the stack while nested statements are respelled.
    fn bind_around_dropped(
        &mut self,
        bindings: Vec<Binding>,
        expr: &mut Expr,
        has_semicolon: bool,
    ) {
        let value = ir::take(expr);
        let dropped = match has_semicolon {
            true => ir::call(self.cx.runtime("drop"), [value]),
            false => {
                ir::assign(ir::unit(), ir::block_expr(ir::block(vec![Stmt::Expr(value, None)])))
            }
        };
        *expr = self.bind_all(bindings, dropped);
    }

    /// If a `use` hid a slot, a leaf would call the user's code. `resolve` has proved only the user's names.
    fn prove_slots_visible(&mut self, stmts: &[Stmt]) -> Option<Stmt> {
        items_of(stmts).next().filter(|_| !self.is_twin())?;
        let (frame, tokens) = (self.cx.names.shared("frame"), quote!(#(#stmts)*));
        let mut names = Vec::from_iter(self.slot_names().cloned().chain([frame]));
        names.retain(|name| count_word(tokens.clone(), &name.to_string()) > 0);
        // A macro could use these out of sight, and must find no import instead.
        let unbound =
            self.plan.storage.unbound_names.iter().filter(|_| self.cx.names.has_unknown_macro);
        names.extend(unbound.map(|&local| self.cx[local].name.clone()));
        prove_not_hidden(items_of(stmts), names)
    }

    fn let_statement(&mut self, mut stmt: syn::Local) -> Stmt {
        let Some(marker) = pattern::plain_binding(&stmt.pat).map(|binding| binding.ident.clone())
        else {
            return self.let_pattern(stmt);
        };
        let Some(local) = self.cx.mentioned(&marker).map(|binding| binding.local) else {
            return Stmt::Local(stmt);
        };
        let extended =
            stmt.init.as_mut().and_then(|init| self.extended_temporary(&stmt.pat, &mut init.expr));
        let bindings = self.bindings_of(|this| {
            stmt.init.iter_mut().for_each(|init| this.expr(&mut init.expr, Access::Value))
        });
        self.refuse_extension(extended, &bindings);
        let is_plain =
            |init: &&mut syn::LocalInit| bindings.is_empty() || ir::jumps_out(&init.expr);
        if let Some(init) = stmt.init.as_mut().filter(is_plain).filter(|_| !self.is_slot(local)) {
            *init.expr = self.bind_all(bindings, ir::take(&mut init.expr));
            return Stmt::Local(stmt);
        }
        if stmt.init.is_none() && !self.is_slot(local) {
            return Stmt::Local(stmt);
        }
        // The local gets its value inside the bindings, before the statement's temporaries drop.
        let (at, value) = (marker.span(), stmt.init.take().map(|init| *init.expr));
        let ty = if let Pat::Type(typed) = &stmt.pat { Some(&typed.ty) } else { None };
        let bound = self.cx.names.shared("bound");
        let init = match (ty, value) {
            (_, Some(value)) if !self.is_slot(local) => ir::assign(ir::path(bound.clone()), value),
            (ty, Some(value)) => self.leaf(local, Leaf::Init(value, ty.map(|ty| &**ty)), at),
            (Some(ty), None) => self.leaf(local, Leaf::Typed(ty), at),
            (None, None) => ir::unit(),
        };
        let init = ir::statement(self.bind_all(bindings, init));
        if self.is_slot(local) {
            return init;
        }
        let ty = ty.into_iter();
        ir::statement(spliced(vec![
            parse_quote!(let #bound #(: #ty)*;),
            init,
            ir::let_statement(stmt.pat.clone(), ir::path(bound)),
        ]))
    }
}
