//! Unknown macros that name a local in a slot.
//!
//! Their tokens have to mean what they mean in the source. So they are left alone, and the name is bound
//! just outside:
//!
//! ```text
//! log!(name.len())  →  view!(*name_ptr, name => log!(name.len()))
//! ```

use std::ops::Range;

use proc_macro2::Span;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Pat, Stmt, parse_quote, parse_quote_spanned};

use super::Speller;
use super::view_borrows::Change;
use crate::guesses::{self, MacroUse};
use crate::ir::{self, Access, LocalId, Node, Origin, UnknownMacro, Walk};
use crate::p8_respell::restore;
use crate::syntax::names::respanned;
use crate::syntax::tokens::count_word;

/// A name that a macro needs.
pub struct Binding {
    pub name: Ident,
    pub local: Option<LocalId>,
    pub place: Expr,
    pub kind: BindingKind,
    /// The changes to slots from the start of its scope to the last macro that needs it.
    pub changes: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BindingKind {
    /// The name stands for the local, or for a reference to it.
    Local(MacroUse),
    /// The name is that of a macro which expands to the place.
    PlaceMacro,
    /// The twin's local has that name already, and is only borrowed as the step's view borrows it.
    Borrowed,
}

impl Binding {
    pub fn is_view(&self) -> bool {
        matches!(self.kind, BindingKind::Local(MacroUse::Shared) | BindingKind::Borrowed)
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
    /// too, since the first expansion may tell rustc the local's type. The same goes for an `impl Trait` result, which
    /// the macro may return.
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
        (self.is_twin() || !named.is_empty() || self.plan.returns_impl_trait).then_some(())?;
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

    fn bind(&mut self, name: Ident, local: Option<LocalId>, place: Expr, kind: BindingKind) {
        let changes = 0..self.changes.count();
        self.add_binding(Binding { name, local, place, kind, changes });
    }

    pub(super) fn add_binding(&mut self, new: Binding) {
        match self.bindings.iter_mut().find(|it| guesses::is_same_name(&it.name, &new.name)) {
            Some(binding) if (binding.local, binding.kind) == (new.local, new.kind) => {
                binding.changes = new.changes;
            }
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
        let (outer, start) = (std::mem::take(&mut self.bindings), self.changes.count());
        let was_in_lasting_tail = std::mem::take(&mut self.is_in_lasting_tail);
        respell(self);
        self.is_in_lasting_tail = was_in_lasting_tail;
        let mut bindings = std::mem::replace(&mut self.bindings, outer);
        bindings.iter_mut().for_each(|binding| binding.changes.start = start);
        bindings
    }

    /// Respells an expression that is a temporary scope.
    pub(super) fn scope(&mut self, expr: &mut Expr, access: Access) {
        let bindings = self.bindings_of(|this| match expr {
            Expr::Block(block) => this.block(&mut block.block),
            _ => this.expr(expr, access),
        });
        *expr = self.bind_all(bindings, ir::take(expr));
    }

    /// Binds the names around `scope`. That is a whole statement or the like, so that a macro's
    /// temporaries live as long as they do in Rust.
    pub(super) fn bind_all(&mut self, bindings: Vec<Binding>, scope: Expr) -> Expr {
        let (borrowed, bound): (Vec<_>, Vec<_>) =
            bindings.into_iter().partition(|it| it.kind == BindingKind::Borrowed);
        let scope =
            bound.into_iter().fold(scope, |scope, binding| self.bind_around(binding, scope));
        if borrowed.is_empty() { scope } else { self.borrow_around(&borrowed, scope) }
    }

    fn bind_around(&mut self, binding: Binding, mut scope: Expr) -> Expr {
        if binding.kind == BindingKind::PlaceMacro {
            let mut stmts = self.as_statements(binding);
            stmts.push(Stmt::Expr(scope, None));
            return ir::sequence(stmts);
        }
        // A macro of the function's own is defined again there, and has to see the binding.
        restore::restore_expr(&mut scope, self.names, self.cx);
        if !binding.is_view() {
            let borrows = self.unique_borrows(binding).into_iter().rev();
            return borrows
                .fold(scope, |scope, (pat, value)| ir::match_expr(value, [(pat, scope)]));
        }
        self.forbid_changes(&binding);
        // A closure would take by value a place that a pattern binds.
        let place = match self.closure_depth {
            0 => binding.place,
            _ => ir::deref(ir::reference(binding.place, false), Span::mixed_site()),
        };
        self.view_of(place, ir::pattern::binding(binding.name, None), scope)
    }

    /// A binding that is no view, for the rest of a block.
    pub(super) fn as_statements(&mut self, binding: Binding) -> Vec<Stmt> {
        if binding.kind == BindingKind::PlaceMacro {
            return self.place_macro(binding);
        }
        let borrows = self.unique_borrows(binding).into_iter();
        borrows.map(|(pat, value)| ir::let_statement(pat, value)).collect()
    }

    /// A `move` closure that the macro hides would capture a slot's pointer, where the twin's takes the fields. So
    /// the slot is lent, as for a closure that we see.
    fn place_macro(&mut self, Binding { name, local, place, .. }: Binding) -> Vec<Stmt> {
        let Some(local) = local.filter(|&local| self.is_slot(local) && !self.is_twin()) else {
            return parse_quote!(macro_rules! #name { () => { #place } });
        };
        let lent = self.cx.names.shared(&format!("lent_{}", self.visible_name(local).unraw()));
        let (slot, lend) = (self.slot(local, Span::call_site()), self.cx.runtime("lend"));
        parse_quote!(let #lent = #slot; #lend!(#lent); macro_rules! #name { () => { #lent.0.0 } })
    }

    /// The patterns and values that give a macro a `&mut`.
    fn unique_borrows(&self, Binding { name, place, kind, .. }: Binding) -> Vec<(Pat, Expr)> {
        if kind == BindingKind::Local(MacroUse::Reborrowed) {
            return vec![(parse_quote!(#name), parse_quote!(&mut *#place))];
        }
        let [exclusive, anchor] = ["exclusive", "Anchor"].map(|item| self.cx.runtime(item));
        let mut borrows = vec![(parse_quote!(#name), parse_quote!(#exclusive(&mut #place)))];
        // A hidden `move` closure would take the reference, where natively it copies the local.
        // The anchor forbids that. In the twin it would keep the local borrowed for too long.
        if !self.is_twin() {
            let held = Ident::new("_anchor", Span::mixed_site());
            borrows.push((parse_quote!(#held), parse_quote!(#anchor(&#name.1))));
        }
        borrows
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
