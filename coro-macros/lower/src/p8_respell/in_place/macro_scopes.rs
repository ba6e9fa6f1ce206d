//! Binds the names that macros need, around the temporary scope that they are in.
//!
//! | The macro | Its scope stands in |
//! | --- | --- |
//! | Reads `x` | `view!(*x_ptr, x => ..)` |
//! | Changes `x` | `match exclusive(&mut *x_ptr) { x => .. }` |
//! | Is one that we know, and names fields of `x` | A block that defines `place_of_x!()` |

use std::ops::Range;

use proc_macro2::Span;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Pat, Stmt, parse_quote};

use super::Speller;
use crate::guesses::{self, MacroUse};
use crate::ir::{self, Access, LocalId, Walk};
use crate::p8_respell::restore;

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
    pub(super) fn bind(
        &mut self,
        name: Ident,
        local: Option<LocalId>,
        place: Expr,
        kind: BindingKind,
    ) {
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
            let mut stmts = self.place_macro(binding);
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
        // The anchor forbids that, and the error prints its name as advice. In the twin it would keep
        // the local borrowed for too long.
        if !self.is_twin() {
            let held =
                Ident::new("move_it_with_let_in_a_block_around_the_macro", Span::mixed_site());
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
