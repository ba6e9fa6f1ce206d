//! Moves a pattern's bindings out of a slot that the pattern is known to match. See `machine/in_place/part.rs`
//! in `coro-core`.
//!
//! | The pattern | Its bindings come from |
//! | --- | --- |
//! | Takes everything, as `(a, b)` does | `x_slot.take()` |
//! | Lists what it leaves, as `(a, _)` does | `x_slot.split(..)`, which keeps the rest in a slot of its own |
//! | Comes after the last suspension | The slot, and the stack copy forgets them |
//! | Is any other | `x_slot.take_binding(..)`, which leaves an empty value |

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use quote::quote;
use syn::{Expr, Ident, Pat, Stmt, parse_quote};

use super::Speller;
use crate::guesses;
use crate::ir::{self, LocalId, Usage, pattern};
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;

/// A slot that a pattern may move out of.
#[derive(Clone)]
pub struct Owner {
    pub slot: Expr,
    /// `None` for a field.
    pub local: Option<LocalId>,
    /// If the local has a stack copy: that local, and the same place in it.
    pub stack_copy: Option<(LocalId, Expr)>,
    /// It is a temporary that drops with the arm anyway.
    pub ends_with_match: bool,
    /// The place, if it is a field.
    pub field: Option<Box<Expr>>,
}

impl Owner {
    fn call(&self, method: &str, at: Span, args: impl IntoIterator<Item = Expr>) -> Expr {
        ir::method_call(self.slot.clone(), method, at, args)
    }
}

impl Speller<'_> {
    pub(super) fn take_whole(&mut self, slot: &Expr, patterns: &[&Pat], at: Span) -> Expr {
        let value = ir::method_call(slot.clone(), "take", at, []);
        if !guesses::prove_nothing_is_left(patterns, self.cx) {
            return value;
        }
        ir::call(locate(self.cx.runtime("destructured"), first_span(patterns[0])), [value])
    }

    pub(super) fn view(&self, owner: &Owner, pat: &Pat, value: Expr) -> Expr {
        let place = ir::deref(owner.call("ptr", Span::call_site(), []), Span::call_site());
        self.view_of(place, pat.clone(), value)
    }

    /// The statements that move the bindings of `pat` out of the slot, which it is known to match.
    pub(super) fn take_bindings(
        &mut self,
        pat: &Pat,
        names: &BTreeMap<LocalId, Ident>,
        owner: Owner,
    ) -> Vec<Stmt> {
        let (renamed, at) = (self.renamed(pat, names), first_span(pat));
        let never = self.cx.runtime("never");
        let whole = if let Pat::Or(_) = renamed { quote!((#renamed)) } else { quote!(#renamed) };
        let bind = |value: Expr| -> Stmt { parse_quote!(let #whole = #value else { #never() };) };
        if owner.ends_with_match && names.is_empty() {
            let (whole, value) = (self.cx.names.shared("matched"), owner.call("take", at, []));
            return vec![parse_quote!(let mut #whole = #value;), bind(ir::path(whole))];
        }
        if let Some((local, in_stack_copy)) = &owner.stack_copy {
            let (targets, values) = self.read_bindings(pat, names, &owner, true);
            let bound = self.cx.bindings(pat).into_iter().map(|binding| binding.local);
            let bound = Vec::from_iter(bound).into_iter().map(|local| match names.get(&local) {
                Some(name) => ir::path(name.clone()),
                None => self.cx.mention(local, Usage::Last),
            });
            let (bound, moved) = (ir::tuple(bound), bind(in_stack_copy.clone()));
            let (taken, forget) = (self.view(&owner, &renamed, values), self.cx.runtime("forget"));
            return vec![ir::let_statement(
                targets,
                self.with_forgotten(taken, *local, quote!(#moved #forget(#bound))),
            )];
        }
        let bindings = self.cx.bindings(pat);
        let remainder =
            self.remainders.get(&bindings[0].local).copied().filter(|_| owner.local.is_some());
        let mut stmts = Vec::new();
        let takes_all =
            owner.local.is_some() && pattern::takes_all(pat) && self.usage(pat) == Usage::Last;
        if takes_all || remainder.is_some() {
            stmts.extend(self.prove_inner_constructors(pat, &owner));
        }
        if takes_all {
            stmts.push(bind(self.take_whole(&owner.slot, &[pat], at)));
            return stmts;
        }
        let (targets, values) = self.read_bindings(pat, names, &owner, remainder.is_some());
        let mut taken = self.view(&owner, &renamed, values);
        if let Some(remainder) = remainder {
            self.unused_remainders.remove(&remainder.slot);
            let leftovers = self.leftovers(pat, &owner);
            taken = owner.call("split", at, [taken, leftovers, self.slot(remainder.slot, at)]);
        }
        stmts.push(ir::let_statement(targets, taken));
        stmts
    }

    /// A tuple pattern of the bindings, and the tuple of their values as a `view!` can give them.
    pub(super) fn read_bindings(
        &self,
        pat: &Pat,
        names: &BTreeMap<LocalId, Ident>,
        owner: &Owner,
        is_split: bool,
    ) -> (Pat, Expr) {
        let (mut seen, mut targets, mut values) = (BTreeSet::new(), Vec::new(), Vec::new());
        pattern::for_each_binding(pat, &mut |binding| {
            let Some(mention) =
                self.cx.mentioned(&binding.ident).filter(|mention| seen.insert(mention.local))
            else {
                return;
            };
            let (name, at) =
                (names.get(&mention.local).unwrap_or(&binding.ident).clone(), binding.ident.span());
            let (shown, choice) = (ir::path(name.clone()), locate(quote!(0), at));
            let proof = owner.field.as_ref().map(|field| self.prove_deref_chain(&shown, field));
            let value = match is_split {
                true => ir::call(self.cx.runtime("read_binding"), [ir::reference(shown, false)]),
                false => {
                    // If the call began at the binding, rustc would suggest borrowing that, and leave out
                    // our notes. The slot of a field is at the user's scrutinee already.
                    let slot = match &owner.slot {
                        Expr::Path(name) => locate(quote!(#name), first_span(pat)),
                        field => quote!(#field),
                    };
                    let operands = [ir::raw_const(shown), parse_quote!(#choice)];
                    ir::method_call(parse_quote!(#slot), "take_binding", at, operands)
                }
            };
            values.push(self.after(proof, value));
            targets.push(pattern::binding(
                name,
                binding.mutability.filter(|_| binding.by_ref.is_none()),
            ));
        });
        (parse_quote!((#(#targets,)*)), ir::tuple(values))
    }

    /// A tuple of the parts that `pat` leaves in the slot.
    fn leftovers(&mut self, pat: &Pat, owner: &Owner) -> Expr {
        let mut listed = pat.clone();
        let mut values = Vec::new();
        pattern::for_each_owned_part(&mut listed, &mut |part| {
            if pattern::is_leftover(part) {
                let name = self.cx.names.shared(&format!("left{}", values.len() + 1));
                values.push(owner.call("leftover", Span::call_site(), [parse_quote!(&#name)]));
                *part = pattern::binding(name, None);
            }
        });
        if values.is_empty() {
            ir::unit()
        } else {
            self.view(owner, &pattern::blank(&listed), ir::tuple(values))
        }
    }

    /// Proves that no type inside the pattern implements `Drop`. If one did, binding its fields
    /// would skip its destructor.
    fn prove_inner_constructors(&mut self, pat: &Pat, owner: &Owner) -> Vec<Stmt> {
        guesses::prove_nothing_is_left(&[pat], self.cx);
        let part = self.cx.names.shared("part");
        let inner = pattern::inner_constructors(pat).into_iter();
        let unknown = inner.filter(|inner| {
            !pattern::constructor(inner).is_some_and(|name| guesses::is_standard_constructor(&name))
        });
        let proofs = unknown.map(|inner| {
            let (infer_from, no_destructor) =
                (self.cx.runtime("infer_from"), self.cx.runtime("no_destructor"));
            let proof = locate(quote!(#no_destructor(&#part)), first_span(inner));
            let view = self.view(owner, &pattern::naming(pat, inner, &part), parse_quote!(#proof));
            parse_quote!(#infer_from(|| #view);)
        });
        proofs.collect()
    }
}
