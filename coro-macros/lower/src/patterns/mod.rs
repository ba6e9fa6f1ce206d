//! Rewrites the syntax of patterns.

mod dismantle;

pub use dismantle::{Dismantled, Leftover, Refs, destructor_checks, dismantle};

use syn::visit_mut::{self, VisitMut};
use syn::{Pat, PatIdent, parse_quote};

use crate::resolve::is_binding;

/// `syntax` with each binding changed by `change`. One for which it returns `false` goes away.
pub fn map_bindings(syntax: &Pat, change: &mut dyn FnMut(&mut PatIdent) -> bool) -> Pat {
    struct Mapper<'a>(&'a mut dyn FnMut(&mut PatIdent) -> bool);

    impl VisitMut for Mapper<'_> {
        fn visit_pat_mut(&mut self, pat: &mut Pat) {
            visit_mut::visit_pat_mut(self, pat);
            if let Pat::Ident(name) = pat
                && is_binding(name)
                && !(self.0)(name)
            {
                *pat = name.subpat.take().map_or_else(|| parse_quote!(_), |(_, inner)| *inner);
            }
        }

        fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
            visit_mut::visit_field_pat_mut(self, field);
            spell_out(field);
        }

        fn visit_type_mut(&mut self, _: &mut syn::Type) {}
    }

    let mut mapped = syntax.clone();
    Mapper(change).visit_pat_mut(&mut mapped);
    mapped
}

/// Matches the same values, and binds nothing.
pub fn blank(syntax: &Pat) -> Pat {
    map_bindings(syntax, &mut |_| false)
}

/// `S { x }` has to become `S { x: y }` once its binding has another name.
fn spell_out(field: &mut syn::FieldPat) {
    let is_short = matches!(
        (&field.member, &*field.pat),
        (syn::Member::Named(member), Pat::Ident(name)) if *member == name.ident
    );
    if !is_short {
        field.colon_token.get_or_insert_default();
    }
}

/// Whether the pattern is `Some(name)`. Matched or not, it leaves nothing of an `Option`.
pub fn empties_option(syntax: &Pat) -> bool {
    let Pat::TupleStruct(some) = syntax else { return false };
    let takes_all =
        |name: &PatIdent| is_binding(name) && name.by_ref.is_none() && name.subpat.is_none();
    some.path.is_ident("Some")
        && matches!(some.elems.first(), Some(Pat::Ident(name)) if takes_all(name))
}

/// Whether one value could match two alternatives, so that a guard would run twice.
pub fn may_match_twice(syntax: &Pat) -> bool {
    struct Finder(bool);

    impl syn::visit::Visit<'_> for Finder {
        fn visit_pat_or(&mut self, or: &syn::PatOr) {
            let head = |case: &Pat| match case {
                Pat::TupleStruct(syn::PatTupleStruct { path, .. })
                | Pat::Struct(syn::PatStruct { path, .. }) => {
                    Some(quote::quote!(#path).to_string())
                }
                Pat::Lit(_) | Pat::Path(_) => Some(quote::quote!(#case).to_string()),
                Pat::Ident(name) if !is_binding(name) => Some(name.ident.to_string()),
                _ => None,
            };
            let heads: std::collections::BTreeSet<_> = or.cases.iter().filter_map(head).collect();
            self.0 |= heads.len() < or.cases.len();
            syn::visit::visit_pat_or(self, or);
        }
    }

    let mut finder = Finder(false);
    syn::visit::Visit::visit_pat(&mut finder, syntax);
    finder.0
}
