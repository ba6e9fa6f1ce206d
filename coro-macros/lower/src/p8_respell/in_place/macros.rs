//! Unknown macros that name a local in a slot.
//!
//! Their tokens have to mean what they mean in the source. So they are left alone, and the name is bound
//! just outside:
//!
//! ```text
//! log!(name.len())  →  view!(*name_ptr, name => log!(name.len()))
//! ```
//!
//! This file decides which names a macro needs, and `macro_scopes.rs` binds them.

use syn::ext::IdentExt;
use syn::{Expr, Ident, parse_quote, parse_quote_spanned};

use super::view_borrows::Change;
use super::{BindingKind, Speller};
use crate::guesses::{self, MacroUse};
use crate::ir::{self, Access, LocalId, Origin, UnknownMacro, Walk};
use crate::syntax::names::respanned;

impl Speller<'_> {
    /// The name that a macro's tokens use for a local. That is the name which the user wrote,
    /// except for `self`, which cannot be bound again and becomes `this`.
    pub(super) fn visible_name(&self, local: LocalId) -> Ident {
        self.plan
            .storage
            .twin_names
            .get(&local)
            .filter(|_| self.cx[local].name == "self")
            .unwrap_or(&self.cx[local].name)
            .clone()
    }

    pub(super) fn unknown_macro(&mut self, expr: &mut Expr, unknown: &UnknownMacro) {
        if self.is_bound_alone(expr, unknown) {
            let bindings = self.bindings_of(|this| this.bind_operands(expr, unknown));
            *expr = self.bind_all(bindings, ir::take(expr));
        } else {
            self.bind_operands(expr, unknown);
        }
    }

    /// Whether the bindings go around this macro alone, so that they hinder nothing else in its scope. That is right for
    /// a macro of a crate that we know, which leaves no temporaries. The proof refuses a namesake, so it is made only
    /// where the scope may hold more than the macro, and a local may be changed or declared there.
    fn is_bound_alone(&mut self, call: &Expr, unknown: &UnknownMacro) -> bool {
        let may_change = |&local: &LocalId| {
            let is_declared = self.is_in_lasting_tail && self.cx[local].origin != Origin::Parameter;
            self.is_slot(local) && (self.cx[local].is_mutable || is_declared)
        };
        (self.is_in_lasting_tail || !guesses::is_log_statement(&unknown.call))
            && guesses::has_no_temporaries(&unknown.call, self.cx)
            && !guesses::is_called_by_own_path(&unknown.call, self.cx)
            && self.cx.locals_in(call).iter().any(may_change)
            && self.prove_library(&unknown.call)
    }

    fn bind_operands(&mut self, expr: &mut Expr, unknown: &UnknownMacro) {
        let Expr::Call(call) = expr else { return };
        for (operand, written) in call.args.iter_mut().zip(&unknown.names) {
            let local = ir::borrowed_local(operand, self.cx);
            if local.is_some_and(|local| self.is_given_fields(unknown, written, local)) {
                if let Expr::Reference(borrow) = operand {
                    // The macro may change the fields that it is given.
                    self.note_use(&borrow.expr, Access::Parts);
                }
                self.expr(operand, Access::Value);
                if let Expr::Reference(borrow) = operand {
                    *borrow.expr = self.in_place_macro(ir::take(&mut borrow.expr), written, local);
                }
                continue;
            }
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

    /// Whether a macro that we know gets `(*x).field` in its tokens, and no binding of `x`. A binding would
    /// borrow all of `x`, which fails while another field is borrowed mutably.
    fn is_given_fields(&mut self, unknown: &UnknownMacro, written: &Ident, local: LocalId) -> bool {
        let matters =
            self.lent.contains(&local) || (self.is_slot(local) && self.cx[local].is_mutable);
        let fields = || guesses::fields_in_macro(&unknown.call, written);
        matters
            && guesses::takes_expressions(&unknown.call, written, self.cx)
            && unknown.definitions.is_empty()
            && fields().is_some()
            && (guesses::is_log_macro(&unknown.call) || self.prove_library(&unknown.call))
    }

    /// A macro could match another rule if its tokens differed between the machine and the twin. So
    /// both pass it `place_of_x!()`, and each defines that macro as its own spelling of `x`.
    fn in_place_macro(&mut self, place: Expr, written: &Ident, local: Option<LocalId>) -> Expr {
        let name = self.cx.names.shared(&format!("place_of_{}", written.unraw()));
        self.bind(name.clone(), local, place, BindingKind::PlaceMacro);
        parse_quote_spanned!(written.span()=> (#name!()))
    }

    fn bind_for_macro(&mut self, operand: &mut Expr, written: &Ident, usage: MacroUse) {
        let local = ir::borrowed_local(operand, self.cx);
        let Expr::Reference(borrow) = operand else { return };
        let name = local.map_or_else(|| written.clone(), |local| self.visible_name(local));
        let is_visible = |local: LocalId| match self.on_stack.get(&local) {
            Some(bound) => *bound == name,
            None if self.is_slot(local) && self.is_twin() => {
                usage == MacroUse::Shared && self.names.get(&local).is_none_or(|own| *own == name)
            }
            None => !self.is_slot(local) && !self.lent.contains(&local),
        };
        let is_visible = local.is_some_and(is_visible);
        self.expr(&mut borrow.expr, Access::Borrow);
        if let Some(local) = local.filter(|_| usage == MacroUse::Exclusive) {
            self.changes.begin(local, Change::Certain(written.span()));
        }
        if is_visible {
            if local.is_some_and(|local| self.is_slot(local)) {
                let name = respanned(&name, name.span().located_at(written.span()));
                self.bind(name, local, ir::unit(), BindingKind::Borrowed);
            }
            return;
        }
        // A binding with the name of a slot would turn that slot's methods into the user's.
        if !self.is_twin() && self.slot_names().any(|slot| *slot == name) {
            self.cx.fault(format!("`{name}` hides a slot"));
        }
        let spelled = if usage == MacroUse::Exclusive {
            parse_quote!((#name.0))
        } else {
            ir::path(name.clone())
        };
        let place = std::mem::replace(&mut *borrow.expr, spelled);
        self.bind(name, local, place, BindingKind::Local(usage));
    }
}
