//! Unknown macros that name a local in a slot.
//!
//! Their tokens have to mean what they mean in the copy. So they are left alone, and the name is bound
//! just outside.

use syn::{Expr, Ident, parse_quote};

use super::Speller;
use crate::guesses::{self, MacroUse};
use crate::ir::{self, Access, Argument, LocalId, StandardMacro, UnknownMacro, Walk};

/// A name that a macro needs.
pub struct Binding {
    name: Ident,
    place: Expr,
    usage: MacroUse,
}

impl Speller<'_> {
    /// The name by which untouched tokens find a local. Nothing else can be called `self`.
    pub(super) fn visible_name(&self, local: LocalId) -> Ident {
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
                guesses::macro_use(unknown, written, &self.cx[local])
            });
            self.bind_for_macro(operand, written, usage);
        }
        call.args
            .iter_mut()
            .skip(unknown.names.len())
            .for_each(|error| self.expr(error, Access::Value));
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
            !self.is_slot(local) && self.on_stack.get(&local).is_none_or(|bound| *bound == name)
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
}
