//! What a pattern leaves of its scrutinee.

use std::collections::BTreeSet;

use quote::quote;
use syn::{Expr, Pat};

use super::{is_standard_constructor, may_own};
use crate::ir::{Context, LocalId, Node, Place, base_of, pattern};

/// A pattern that binds every part leaves nothing to drop, unless a type in it implements `Drop`.
///
/// Check: [`prove_nothing_is_left`].
pub fn leaves_nothing(pat: &Pat) -> bool {
    let is_standard =
        |part: &Pat| pattern::constructor(part).is_some_and(|name| is_standard_constructor(&name));
    pattern::takes_all(pat) && pattern::inner_constructors(pat).into_iter().all(is_standard)
}

/// Has the standard constructors proved, and says whether the scrutinee needs `destructured` too.
pub fn prove_nothing_is_left(patterns: &[&Pat], cx: &mut Context) -> bool {
    let inner = patterns.iter().flat_map(|pat| pattern::inner_constructors(pat));
    cx.standard_names.extend(
        inner.filter_map(pattern::constructor).filter(|name| is_standard_constructor(name)),
    );
    patterns
        .iter()
        .flat_map(|pat| pattern::alternatives(pat))
        .any(|whole| pattern::constructor(whole).is_some())
}

/// The local that a scrutinee is the whole of, if a pattern could move out of it.
pub fn whole_owner(scrutinee: &Expr, cx: &Context) -> Option<LocalId> {
    let place = Place::of(scrutinee);
    match cx.node(place.root).filter(|_| place.is_whole() && may_own(&place, cx))? {
        Node::Local(mention) => Some(mention.local),
        Node::Temporary(temporary) => temporary.local,
        _ => None,
    }
}

/// Nothing moves out of such a place.
pub fn is_indexed(place: &Expr) -> bool {
    std::iter::successors(Some(place), |place| base_of(place))
        .any(|place| matches!(place, Expr::Index(_)))
}

/// Whether one value could match two alternatives, so that only the guard can say which of them binds.
///
/// Two names may be one variant. That does not change what `A(x) | B(x)` binds, but does for `A(x, _) | B(_, x)`.
pub fn may_match_twice(pat: &Pat, cx: &Context) -> bool {
    let head = |case: &Pat| match case {
        Pat::Lit(literal) => Some(quote!(#literal).to_string()),
        _ => pattern::constructor(case).map(|name| name.trim_start_matches(':').to_owned()),
    };
    let inside = |case: &Pat| {
        let by_name = pattern::map(case, &mut |part| match part {
            Pat::Ident(binding) => {
                binding.ident = cx
                    .mentioned(&binding.ident)
                    .map_or(&binding.ident, |it| &cx[it.local].name)
                    .clone()
            }
            Pat::Struct(syn::PatStruct { path, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { path, .. }) => path.segments.clear(),
            _ => {}
        });
        quote!(#by_name).to_string()
    };
    pattern::any_part(pat, &|part| {
        let Pat::Or(or) = part else { return false };
        BTreeSet::from_iter(or.cases.iter().filter_map(head)).len() < or.cases.len()
            || (!cx.bindings(part).is_empty()
                && BTreeSet::from_iter(or.cases.iter().map(inside)).len() > 1)
    })
}
