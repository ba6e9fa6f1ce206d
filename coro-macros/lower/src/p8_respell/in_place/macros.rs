//! Unknown macros that name a local in a slot.
//!
//! Their tokens have to mean what they mean in the source. So they are left alone, and the name is bound
//! just outside:
//!
//! ```text
//! log!(name.len())  →  view!(*name_ptr, name => log!(name.len()))
//! ```

use proc_macro2::Span;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Pat, Stmt, parse_quote, parse_quote_spanned};

use super::Speller;
use crate::guesses::{self, MacroUse};
use crate::ir::{self, Access, LocalId, Node, UnknownMacro, Walk};
use crate::p8_respell::restore;
use crate::syntax::tokens::count_word;

/// A name that a macro needs.
pub struct Binding {
    pub name: Ident,
    pub local: Option<LocalId>,
    pub place: Expr,
    /// `None` if the name is that of a macro which stands for the place.
    pub usage: Option<MacroUse>,
}

impl Binding {
    fn is_empty(&self) -> bool {
        self.name == "_"
    }
}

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
        let Expr::Call(call) = expr else { return };
        for (operand, written) in call.args.iter_mut().zip(&unknown.names) {
            let local = ir::borrowed_local(operand, self.cx);
            if local.is_some_and(|local| self.is_given_fields(unknown, written, local)) {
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

    /// A macro that is a statement may declare a name out of our sight. That would hide a kept local in the
    /// twin, and not its pointer in the step. So the twin expands it once more, in dead code:
    ///
    /// ```text
    /// helpers!();  →  let text = KeptLocal; { helpers!(); let _: KeptLocal = text; }
    /// ```
    ///
    /// If the macro names a slot, the step has it inside `view!`, where it can declare nothing. If it names
    /// another local, it could give that a closure twice, each of a type of its own. So then the proof is
    /// made only for a `let` that it could hide, whose name has to be among its words. The step has that proof
    /// too, since the first expansion may tell rustc the local's type.
    pub(super) fn prove_hides_no_slot(&mut self, stmt: &Stmt) -> Option<Stmt> {
        let (call, named) = match stmt {
            Stmt::Item(syn::Item::Macro(item)) if item.ident.is_none() => (&item.mac, Vec::new()),
            Stmt::Expr(marker @ Expr::Call(operands), Some(_)) => match self.cx.node(marker)? {
                Node::Unknown(unknown) if !unknown.has_error && !unknown.is_enclosed => {
                    let named =
                        operands.args.iter().filter_map(|it| ir::borrowed_local(it, self.cx));
                    (&unknown.call, named.collect())
                }
                _ => return None,
            },
            _ => return None,
        };
        (self.is_twin() || !named.is_empty()).then_some(())?;
        let storage = self.plan.storage;
        let is_in_view =
            |local: &LocalId| storage.is_slot(*local) && !self.on_stack.contains_key(local);
        (!call.path.is_ident("panic") && !named.iter().any(is_in_view)).then_some(())?;

        let is_among_words = |name: &Ident| {
            let spellings = [name.unraw().to_string(), format!("r#{}", name.unraw())];
            spellings.iter().any(|word| count_word(call.tokens.clone(), word) > 0)
        };
        let is_exposed = |local: LocalId, name: &Ident| {
            let is_renamed = storage.twin_names.get(&local).is_some_and(|own| own != name);
            let is_named = named.iter().any(|&other| self.visible_name(other) == *name);
            !is_renamed && !is_named && (named.is_empty() || is_among_words(name))
        };
        let names = storage.slot_names.keys().map(|&local| (local, self.visible_name(local)));
        let names = Vec::from_iter(
            names.filter_map(|(local, name)| is_exposed(local, &name).then_some(name)),
        );
        let kept_local = (!names.is_empty()).then(|| self.cx.runtime("KeptLocal"))?;
        let [any, never] = ["any", "never"].map(|item| self.cx.runtime(item));
        let (mut again, may_hide_let) = (stmt.clone(), names.iter().any(is_among_words));
        if let Stmt::Expr(marker, _) = &mut again {
            self.scope(marker, Access::Value);
            if may_hide_let {
                // A hidden `let` could take any type, but is an error in an expression.
                *marker = ir::parenthesised(ir::take(marker), Span::call_site());
            }
        }
        Some(parse_quote!(if false {
            #never();
            let [#(#names),*] = [#any::<#kept_local>(); _];
            { #again let _: [#kept_local; _] = [#(#names),*]; }
        }))
    }

    /// Whether a log macro gets `(*x).field` in its tokens, and no binding of `x`. A binding would
    /// borrow all of `x`, which fails while another field is borrowed mutably.
    fn is_given_fields(&self, unknown: &UnknownMacro, written: &Ident, local: LocalId) -> bool {
        let matters =
            self.lent.contains(&local) || (self.is_slot(local) && self.cx[local].is_mutable);
        let fields = || guesses::fields_in_macro(&unknown.call, written);
        matters
            && guesses::takes_expressions(&unknown.call, self.cx)
            && unknown.definitions.is_empty()
            && fields().is_some()
    }

    /// A macro could match another rule if its tokens differed between the machine and the twin. So
    /// both pass it `place_of_x!()`, and each defines that macro as its own spelling of `x`.
    fn in_place_macro(&mut self, place: Expr, written: &Ident, local: Option<LocalId>) -> Expr {
        let name = self.cx.names.shared(&format!("place_of_{}", written.unraw()));
        self.add_binding(Binding { name: name.clone(), local, place, usage: None });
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
        if is_visible {
            // A `view!` keeps some expected types from its value, so the twin has one where the step has.
            let is_slot = local.is_some_and(|local| self.is_slot(local));
            if is_slot && !self.bindings.iter().any(Binding::is_empty) {
                let name = Ident::new("_", Span::call_site());
                self.bindings.push(Binding {
                    name,
                    local: None,
                    place: ir::unit(),
                    usage: Some(MacroUse::Shared),
                });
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
        self.add_binding(Binding { name, local, place, usage: Some(usage) });
    }

    pub(super) fn add_binding(&mut self, new: Binding) {
        match self.bindings.iter().find(|binding| guesses::is_same_name(&binding.name, &new.name)) {
            Some(binding) if (binding.local, binding.usage) == (new.local, new.usage) => {}
            Some(_) => {
                let message = format!(
                    "two macros use `{}` in different ways; give each a statement of its own",
                    new.name
                );
                self.cx.error(new.name.span(), message);
            }
            None => self.bindings.push(new),
        }
    }

    /// The names that the macros in some code need.
    pub(super) fn bindings_of(&mut self, respell: impl FnOnce(&mut Self)) -> Vec<Binding> {
        let outer = std::mem::take(&mut self.bindings);
        respell(self);
        std::mem::replace(&mut self.bindings, outer)
    }

    /// Respells an expression that is a temporary scope.
    pub(super) fn scope(&mut self, expr: &mut Expr, access: Access) {
        let bindings = self.bindings_of(|this| match expr {
            Expr::Block(block) => this.block(&mut block.block),
            _ => this.expr(expr, access),
        });
        *expr = self.bind_all(bindings, ir::take(expr));
    }

    pub(super) fn bind_all(&self, bindings: Vec<Binding>, scope: Expr) -> Expr {
        bindings.into_iter().fold(scope, |scope, binding| self.bind_around(binding, scope))
    }

    /// Binds one name around `scope`. That is a whole statement or the like, so that the macro's
    /// temporaries live as long as they do in Rust.
    fn bind_around(&self, binding: Binding, scope: Expr) -> Expr {
        if binding.is_empty() {
            // In a view that a plain `break` leaves, rustc would take each assignment for conditional.
            let is_left = ir::jumps_out(&scope);
            return if is_left { scope } else { self.view_of(ir::unit(), parse_quote!(_), scope) };
        }
        let Binding { name, place, usage, .. } = binding;
        let Some(usage) = usage else {
            let definition = parse_quote!(macro_rules! #name { () => { #place } });
            return ir::sequence(vec![definition, Stmt::Expr(scope, None)]);
        };
        // A macro of the function's own is defined again there, and has to see the binding.
        let mut scope = scope;
        restore::restore_expr(&mut scope, self.names, self.cx);
        match usage {
            MacroUse::Reborrowed => parse_quote!(match &mut *#place { #name => #scope }),
            MacroUse::Exclusive => {
                // A hidden `move` closure would take the reference, where natively it copies the local.
                // The anchor forbids that. In the twin it would keep the local borrowed for too long.
                let [exclusive, anchor] = ["exclusive", "Anchor"].map(|item| self.cx.runtime(item));
                let scope = match self.is_twin() {
                    true => scope,
                    false => parse_quote!(match #anchor(&#name.1) { _ => #scope }),
                };
                parse_quote!(match #exclusive(&mut #place) { #name => #scope })
            }
            MacroUse::Shared => {
                // A closure would take by value a place that a pattern binds.
                let is_captured = self.closure_depth > 0;
                let place = if is_captured {
                    ir::deref(ir::reference(place, false), Span::mixed_site())
                } else {
                    place
                };
                self.view_of(place, ir::pattern::binding(name, None), scope)
            }
        }
    }

    /// `view!(place, pat => value)`. Markers cannot be found again inside a macro's tokens, so they
    /// are restored first.
    pub(super) fn view_of(&self, mut place: Expr, pat: Pat, mut value: Expr) -> Expr {
        let mut pat = if let Pat::Type(typed) = pat { *typed.pat } else { pat };
        restore::restore_expr(&mut place, self.names, self.cx);
        restore::restore_pat(&mut pat, self.names, self.cx);
        restore::restore_expr(&mut value, self.names, self.cx);
        let (view, unlabelled) =
            (self.cx.runtime("view"), ir::jumps_out(&value).then(|| quote!(unlabelled)));
        parse_quote!(#view!(#unlabelled #place, #pat => #value))
    }
}
