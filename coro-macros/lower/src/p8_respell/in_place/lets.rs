//! A `let` with a pattern, whose value has a macro that names a kept local.
//!
//! Around the value alone, a `view!` would turn a place into a copy, and would drop the temporaries ahead of what the
//! pattern leaves. So it goes around the whole `let`:
//!
//! ```text
//! let (a, _) = pair!(text);  →  let (a,) = view!(*text_ptr, text => { let (a, _) = pair!(text); (a,) });
//! ```

use std::collections::BTreeSet;

use proc_macro2::Span;
use syn::{Expr, Lifetime, Pat, Stmt, parse_quote};

use super::{Binding, Speller};
use crate::ir::{self, Node, Place, pattern};
use crate::p4_temporaries::extending_leaves;
use crate::syntax::tokens::first_span;

impl Speller<'_> {
    /// The temporary of `let name = &lock(key!(id)).name;`, which lives as long as `name`. A `view!` would end it.
    /// A `ref` in `pat` borrows as a `&` does.
    pub(super) fn extended_temporary(&self, pat: &Pat, value: &mut Expr) -> Option<Span> {
        let is_temporary = |place: &Expr| {
            match self.cx.node(Place::of(place).root) {
                Some(Node::Temporary(temporary)) => temporary.local.is_none(),
                // rustc refuses a borrow of all of a macro's value, and not one through a part of it.
                Some(Node::Unknown(_)) => ir::base_of(place).is_some(),
                _ => false,
            }
        };
        if pattern::has_ref(pat) && ir::base_of(value).is_some() && is_temporary(value) {
            return Some(first_span(pat));
        }
        extending_leaves(value, self.cx).into_iter().find_map(|leaf| match leaf {
            Expr::Reference(borrow) if is_temporary(&borrow.expr) => Some(borrow.and_token.span),
            _ => None,
        })
    }

    pub(super) fn refuse_extension(&mut self, extended: Option<Span>, bindings: &[Binding]) {
        if let Some(at) = extended.filter(|_| !bindings.is_empty() && !self.is_twin()) {
            let message = "this `let` keeps a temporary alive beside a macro that names a kept local; bind \
                           the macro's value with a `let` of its own first";
            self.cx.error(at, message);
        }
    }

    /// Whether a `ref` keeps the whole value alive. The view then goes around only that value.
    pub(super) fn is_kept_by_ref(&mut self, pat: &Pat, value: &Expr) -> bool {
        let inner = match self.cx.node(value) {
            Some(Node::Temporary(_)) => ir::operand_of(value).unwrap_or(value),
            _ => value,
        };
        pattern::has_ref(pat)
            && match self.cx.node(inner).cloned() {
                // Only a macro that we know is sure to be no place.
                Some(Node::Unknown(unknown)) => self.prove_library(&unknown.call),
                _ => ir::base_of(inner).is_none() && !matches!(inner, Expr::Paren(_)),
            }
    }

    /// `written` is the pattern before it was respelled.
    pub(super) fn bind_around_let(
        &mut self,
        bindings: Vec<Binding>,
        mut stmt: syn::Local,
        written: &Pat,
    ) -> Stmt {
        if bindings.is_empty() {
            return Stmt::Local(stmt);
        }
        let (targets, values) = self.bound_by(written);
        // The `else` stays outside, where it may change the locals that the macro has borrowed.
        let init = stmt.init.as_mut().filter(|init| !ir::jumps_out(&init.expr));
        let Some((_, otherwise)) = init.and_then(|init| init.diverge.as_mut()) else {
            let inner = ir::sequence(vec![Stmt::Local(stmt), Stmt::Expr(values, None)]);
            return ir::let_statement(targets, self.bind_all(bindings, inner));
        };
        let label = Lifetime::new("'matched", Span::mixed_site());
        let [some, none] = ["Some", "None"].map(|item| self.cx.runtime(item));
        let otherwise = std::mem::replace(&mut **otherwise, parse_quote!({ break #label #none }));
        let inner = vec![Stmt::Local(stmt), Stmt::Expr(ir::call(some.clone(), [values]), None)];
        let value = ir::parenthesised(
            self.bind_all(bindings, ir::labelled(label, inner)),
            Span::call_site(),
        );
        parse_quote!(let #some(#targets) = #value else #otherwise;)
    }

    /// A tuple pattern of the bindings, and the tuple of their values.
    fn bound_by(&mut self, pat: &Pat) -> (Pat, Expr) {
        let (names, mut seen) = (self.names_on_stack(pat), BTreeSet::new());
        let (mut targets, mut values) = (Vec::new(), Vec::new());
        pattern::for_each_binding(pat, &mut |binding| {
            if let Some(mention) =
                self.cx.mentioned(&binding.ident).filter(|it| seen.insert(it.local))
            {
                let name = names.get(&mention.local).unwrap_or(&binding.ident);
                let mutability = binding.mutability.filter(|_| binding.by_ref.is_none());
                targets.push(pattern::binding(name.clone(), mutability));
                values.push(ir::path(name.clone()));
            }
        });
        (parse_quote!((#(#targets,)*)), ir::tuple(values))
    }
}
