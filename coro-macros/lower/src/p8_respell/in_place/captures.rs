//! Closures and unknown macros that name a local in a slot.
//!
//! The tokens in a `move` closure or in a macro have to mean what they mean in the copy. So they are
//! left alone, and the name is bound just outside.

use std::collections::BTreeMap;

use quote::quote;
use syn::{Expr, Ident, Stmt, parse_quote};

use super::Speller;
use crate::guesses::{self, MacroUse};
use crate::ir::{
    self, Access, Argument, Borrower, LocalId, Mention, StandardMacro, TypeHint, UnknownMacro,
    Usage, Use, Walk,
};
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

/// A name that a macro needs.
pub struct Binding {
    name: Ident,
    place: Expr,
    usage: MacroUse,
}

impl Speller<'_> {
    /// The name by which untouched tokens find a local. Nothing else can be called `self`.
    fn visible_name(&self, local: LocalId) -> Ident {
        if self.cx[local].name == "self" {
            self.machine.storage.name(local, self.cx)
        } else {
            self.cx[local].name.clone()
        }
    }

    pub(super) fn unknown_macro(&mut self, expr: &mut Expr, unknown: &UnknownMacro) {
        let Expr::Call(call) = expr else { return };
        for (operand, written) in call.args.iter_mut().zip(&unknown.names) {
            let local = ir::borrowed_local(operand, self.cx);
            let usage = local.map_or(MacroUse::Shared, |local| {
                guesses::macro_use(&unknown.call, written, &self.cx[local])
            });
            self.bind_for_macro(operand, written, usage);
        }
    }

    /// Whether `"{x}"` alone is a format string depends on the edition, so it cannot be given arguments.
    pub(super) fn bind_lone_captures(&mut self, expr: &mut Expr, standard: &StandardMacro) {
        let Expr::Call(call) = expr else { return };
        for (operand, argument) in call.args.iter_mut().rev().zip(standard.arguments.iter().rev()) {
            let Argument::MaybeCaptured(name) = argument else { return };
            if name != "self" {
                self.bind_for_macro(operand, name, MacroUse::Shared);
            }
        }
    }

    fn bind_for_macro(&mut self, operand: &mut Expr, written: &Ident, usage: MacroUse) {
        let local = ir::borrowed_local(operand, self.cx);
        let Expr::Reference(borrow) = operand else { return };
        let name = local.map_or_else(|| written.clone(), |local| self.visible_name(local));
        let is_visible = |local| {
            !self.is_slot(local)
                && !self.unpinned.contains(&local)
                && self.on_stack.get(&local).is_none_or(|bound| *bound == name)
        };
        if local.is_some_and(is_visible) {
            return self.expr(&mut borrow.expr, Access::Borrow);
        }
        self.expr(&mut borrow.expr, Access::Borrow);
        let spelled = if usage == MacroUse::Exclusive {
            parse_quote!((*#name))
        } else {
            ir::path(name.clone())
        };
        let place = std::mem::replace(&mut *borrow.expr, spelled);
        match self.bindings.iter().find(|binding| guesses::is_same_name(&binding.name, &name)) {
            Some(binding) if binding.usage == usage => {}
            Some(_) => self.cx.error(
                written.span(),
                format!(
                    "two macros use `{written}` in different ways; give each a statement of its own"
                ),
            ),
            None => self.bindings.push(Binding { name, place, usage }),
        }
    }

    /// `scope` is a whole temporary scope, so that the macro's temporaries live as long as in Rust.
    pub(super) fn bind_around(&self, Binding { name, place, usage }: Binding, scope: Expr) -> Expr {
        if usage != MacroUse::Shared {
            return super::super::lend_to_macro(&name, place, usage, scope, self.cx);
        }
        self.view_of(place, ir::pattern::binding(name, None), scope)
    }

    pub(super) fn closure(&mut self, closure: &mut Expr) {
        let free = self.cx.free_locals(closure);
        let mut uses = BTreeMap::<LocalId, Vec<Use>>::new();
        for used in ir::uses(self.cx, |finder| finder.expr(closure, Access::Value)) {
            let is_unpinned =
                self.unpinned.contains(&used.mention.local) && used.is_captured_by_move;
            if free.contains(&used.mention.local)
                && (self.is_slot(used.mention.local) || is_unpinned)
            {
                uses.entry(used.mention.local).or_default().push(used);
            }
        }
        let borrows_stack = free
            .iter()
            .any(|local| !self.is_slot(*local) && self.cx[*local].origin != ir::Origin::SharedSelf);
        let (at, outer) = (first_span(closure), (self.on_stack.clone(), self.unpinned.clone()));
        let (Expr::Async(syn::ExprAsync { capture, .. })
        | Expr::Closure(syn::ExprClosure { capture, .. })) = closure
        else {
            return;
        };
        let is_move = capture.is_some();
        // A slot is a variable of this poll. A copy of it serves in any later one.
        if !borrows_stack && !uses.is_empty() {
            capture.get_or_insert(syn::Token![move](at));
        }
        self.cx.borrows_slots |= capture.is_none() && !uses.is_empty();
        let mut bindings: Vec<Stmt> = Vec::new();
        for (local, uses) in uses {
            let usage = if uses.iter().all(|used| used.mention.usage == Usage::Again) {
                Usage::Again
            } else {
                Usage::Last
            };
            let Some(mut value) = self.mention(Mention { local, usage }, Access::Value, at) else {
                continue;
            };
            let (mut name, mutability) =
                (self.visible_name(local), self.cx[local].is_mutable.then(|| quote!(mut)));
            let may_move = self.may_move(Mention { local, usage });
            if is_move {
                if may_move
                    && !self.cx[local].hint.is_reference()
                    && !uses.iter().any(|used| self.captures_all(used, closure))
                {
                    value = ir::call(locate(self.cx.runtime("pointer"), at), [value]);
                }
                bindings.push(parse_quote!(let #mutability #name = #value;));
            } else if !may_move || !uses.iter().any(|used| self.is_consumed(used, closure)) {
                continue;
            } else if borrows_stack {
                // If it is `Copy`, the closure borrows it, for longer than a block around the closure lasts.
                name = self
                    .cx
                    .names
                    .fresh(&format!("moved_{}", self.machine.storage.name(local, self.cx)));
                self.declarations.push(parse_quote!(let mut #name;));
                bindings.push(parse_quote!(#name = #value;));
            } else {
                bindings.push(parse_quote!(let #mutability #name = #value;));
            }
            self.on_stack.insert(local, name);
            self.unpinned.remove(&local);
        }
        self.closure_depth += 1;
        match closure {
            Expr::Closure(closure) => self.closure_body(&mut closure.body),
            _ => ir::walk_expr(self, closure),
        }
        self.closure_depth -= 1;
        (self.on_stack, self.unpinned) = outer;
        if !bindings.is_empty() {
            bindings.push(Stmt::Expr(ir::take(closure), None));
            *closure = ir::block_expr(ir::block(bindings));
        }
    }

    fn closure_body(&mut self, body: &mut Expr) {
        let is_block = matches!(body, Expr::Block(_));
        self.scope(body, Access::Value);
        if is_block && !matches!(body, Expr::Block(_)) {
            *body = ir::block_expr(ir::block(vec![Stmt::Expr(ir::take(body), None)]));
        }
    }

    /// From edition 2021 on, a `move` closure captures only the fields that it names.
    fn captures_all(&self, used: &Use, closure: &Expr) -> bool {
        if used.lent_to != Some(Borrower::UnknownMacro) {
            return used.is_whole && used.access != Access::Parts;
        }
        let name = &self.cx[used.mention.local].name;
        self.cx.contains(closure, |node| matches!(node, ir::Node::Unknown(unknown) if guesses::names_whole(&unknown.call, name)))
    }

    /// Whether a closure without `move` may take the local by value.
    fn is_consumed(&self, used: &Use, closure: &Expr) -> bool {
        let is_plain =
            matches!(self.cx[used.mention.local].hint, TypeHint::LikeScalar | TypeHint::MutRef);
        !is_plain
            && ((used.is_whole && used.access == Access::Value)
                || (used.is_captured_by_move && self.captures_all(used, closure)))
    }
}
