//! What a pattern leaves of its scrutinee.

use std::collections::BTreeSet;

use quote::{ToTokens, quote};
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
    let may_be_same = |one: &Pat, other: &Pat| match (one, other) {
        (Pat::TupleStruct(a), Pat::TupleStruct(b)) => {
            a.elems.len() == b.elems.len()
                || a.elems.iter().chain(&b.elems).any(|it| matches!(it, Pat::Rest(_)))
        }
        (Pat::TupleStruct(_), Pat::Struct(fields)) | (Pat::Struct(fields), Pat::TupleStruct(_)) => {
            fields.fields.iter().any(|field| matches!(field.member, syn::Member::Unnamed(_)))
        }
        _ => true,
    };
    let mut is_found = false;
    pattern::map(pat, &mut |part| {
        let Pat::Or(or) = &*part else { return };
        let mut pairs =
            or.cases.iter().flat_map(|one| or.cases.iter().map(move |other| (one, other)));
        is_found |= BTreeSet::from_iter(or.cases.iter().filter_map(head)).len() < or.cases.len()
            || pairs.any(|(one, other)| {
                may_be_same(one, other) && places(one, cx) != places(other, cx)
            });
    });
    is_found
}

/// Each binding of a pattern, with the fields that lead to it.
fn places(pat: &Pat, cx: &Context) -> BTreeSet<(LocalId, String)> {
    let parts = pattern::parts(pat);
    if parts.is_empty() {
        let inner = if let Pat::Reference(reference) = pat {
            places(&reference.pat, cx)
        } else {
            BTreeSet::new()
        };
        let here = cx.bindings(pat).into_iter().map(|binding| (binding.local, String::new()));
        return here.chain(inner).collect();
    }
    let rest = parts.iter().position(|part| matches!(part, Pat::Rest(_)));
    let field = |index: usize| match pat {
        Pat::Struct(fields) => fields.fields[index].member.to_token_stream().to_string(),
        _ if rest.is_some_and(|rest| rest < index) => format!("last - {}", parts.len() - 1 - index),
        _ => index.to_string(),
    };
    let inner = parts.iter().enumerate().flat_map(|(index, part)| {
        let field = field(index);
        places(part, cx).into_iter().map(move |(local, path)| (local, format!("{field}.{path}")))
    });
    inner.collect()
}
