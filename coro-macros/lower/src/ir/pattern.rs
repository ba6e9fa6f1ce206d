//! Reads and rewrites patterns.

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Pat, PatIdent, Token, parse_quote};

use super::MARKER_PREFIX;
use crate::syntax::tokens::{count_word, last_name};

pub fn binding(ident: Ident, mutability: Option<Token![mut]>) -> Pat {
    Pat::Ident(PatIdent { attrs: Vec::new(), by_ref: None, mutability, ident, subpat: None })
}

/// `resolve` makes a marker of each binding, and leaves the name of a constant.
fn is_binding(name: &PatIdent) -> bool {
    name.ident.to_string().starts_with(MARKER_PREFIX)
}

pub fn for_each_binding(pat: &Pat, found: &mut dyn FnMut(&PatIdent)) {
    struct Finder<'a>(&'a mut dyn FnMut(&PatIdent));

    impl Visit<'_> for Finder<'_> {
        fn visit_pat_ident(&mut self, name: &PatIdent) {
            // In `whole @ Some(part)`, rustc declares `part` first.
            visit::visit_pat_ident(self, name);
            if is_binding(name) {
                (self.0)(name);
            }
        }

        fn visit_expr(&mut self, _: &Expr) {}
    }

    Finder(found).visit_pat(pat);
}

/// `pat`, with `change` applied to each of its parts, innermost first.
pub fn map(pat: &Pat, change: &mut dyn FnMut(&mut Pat)) -> Pat {
    struct Mapper<'a>(&'a mut dyn FnMut(&mut Pat));

    impl VisitMut for Mapper<'_> {
        fn visit_pat_mut(&mut self, pat: &mut Pat) {
            visit_mut::visit_pat_mut(self, pat);
            (self.0)(pat);
        }

        fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
            field.colon_token.get_or_insert_default();
            visit_mut::visit_field_pat_mut(self, field);
        }

        fn visit_expr_mut(&mut self, _: &mut Expr) {}
    }

    let mut mapped = pat.clone();
    Mapper(change).visit_pat_mut(&mut mapped);
    mapped
}

/// Matches the same values, and binds nothing.
pub fn blank(pat: &Pat) -> Pat {
    blank_where(pat, is_binding)
}

pub fn blank_where(pat: &Pat, is_binding: impl Fn(&PatIdent) -> bool) -> Pat {
    map(pat, &mut |part| {
        if let Pat::Ident(name) = part
            && is_binding(name)
        {
            *part = name.subpat.take().map_or_else(|| parse_quote!(_), |(_, inner)| *inner);
        }
    })
}

/// Splits `pattern if guard`.
pub fn split_guard(pat: Pat) -> (Pat, Option<Expr>) {
    match pat {
        Pat::Guard(guarded) => (*guarded.pat, Some(*guarded.guard)),
        pat => (pat, None),
    }
}

pub fn with_guard(pat: Pat, guard: Option<Expr>) -> Pat {
    let Some(guard) = guard else { return pat };
    let (pat, guard) = (Box::new(pat), Box::new(guard));
    Pat::Guard(syn::PatGuard { attrs: Vec::new(), pat, if_token: Default::default(), guard })
}

/// The patterns directly inside one.
pub fn parts(pat: &Pat) -> Vec<&Pat> {
    match pat {
        Pat::Guard(syn::PatGuard { pat, .. })
        | Pat::Paren(syn::PatParen { pat, .. })
        | Pat::Type(syn::PatType { pat, .. }) => vec![pat],
        Pat::Or(or) => or.cases.iter().collect(),
        Pat::Slice(syn::PatSlice { elems, .. })
        | Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => elems.iter().collect(),
        Pat::Struct(fields) => fields.fields.iter().map(|field| &*field.pat).collect(),
        Pat::Ident(PatIdent { by_ref: Some(_), subpat: Some((_, inner)), .. }) => vec![inner],
        // What lies behind a reference is not the scrutinee's, and `whole @ ..` takes everything.
        _ => Vec::new(),
    }
}

pub fn any_part(pat: &Pat, test: &impl Fn(&Pat) -> bool) -> bool {
    test(pat) || parts(pat).into_iter().any(|part| any_part(part, test))
}

/// Whether it may move something out of its scrutinee.
pub fn may_move(pat: &Pat) -> bool {
    any_part(
        pat,
        &|part| matches!(part, Pat::Ident(name) if is_binding(name) && name.by_ref.is_none()),
    )
}

/// As [`may_move`], before `resolve` has told the bindings from the constants.
pub fn has_name(pat: &Pat) -> bool {
    any_part(pat, &|part| matches!(part, Pat::Ident(name) if name.by_ref.is_none()))
}

/// Whether it has a `ref` binding into the scrutinee itself.
pub fn borrows(pat: &Pat) -> bool {
    any_part(pat, &|part| matches!(part, Pat::Ident(name) if name.by_ref.is_some()))
}

/// Whether it has a `ref` anywhere, also behind a `&`.
pub fn has_ref(pat: &Pat) -> bool {
    count_word(pat.to_token_stream(), "ref") > 0
}

pub fn borrows_mutably(pat: &Pat) -> bool {
    any_part(
        pat,
        &|part| matches!(part, Pat::Ident(name) if name.by_ref.is_some() && name.mutability.is_some()),
    )
}

/// Whether it is `name` or `mut name`, perhaps with a type.
pub fn plain_binding(pat: &Pat) -> Option<&PatIdent> {
    match pat {
        Pat::Ident(name @ PatIdent { by_ref: None, subpat: None, .. }) if is_binding(name) => {
            Some(name)
        }
        Pat::Type(syn::PatType { pat, .. }) => plain_binding(pat),
        _ => None,
    }
}

pub fn has_alternatives(pat: &Pat) -> bool {
    let mut is_found = false;
    map(pat, &mut |part| is_found |= matches!(part, Pat::Or(_)));
    is_found
}

/// Whether it skips parts that it does not list.
pub fn has_rest(pat: &Pat) -> bool {
    any_part(pat, &|part| match part {
        Pat::Struct(fields) => fields.rest.is_some(),
        // A constant matches a value of any shape.
        Pat::Ident(_) | Pat::Path(_) => {
            constructor(part).is_some_and(|name| !name.contains(char::is_lowercase))
        }
        _ => matches!(part, Pat::Rest(_) | Pat::Macro(_) | Pat::Verbatim(_)),
    })
}

pub fn is_leftover(part: &Pat) -> bool {
    matches!(part, Pat::Wild(_) | Pat::Ident(PatIdent { by_ref: Some(_), .. }))
}

pub fn has_leftover(pat: &Pat) -> bool {
    any_part(pat, &is_leftover)
}

/// Whether it takes every part of its scrutinee.
pub fn takes_all(pat: &Pat) -> bool {
    !has_rest(pat) && !has_leftover(pat)
}

/// The name of the struct, variant or constant that a pattern starts with.
pub fn constructor(pat: &Pat) -> Option<String> {
    match pat {
        Pat::Ident(name) if !is_binding(name) => Some(name.ident.to_string()),
        Pat::Path(syn::PatPath { path, .. })
        | Pat::Struct(syn::PatStruct { path, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { path, .. }) => Some(match path.get_ident() {
            Some(name) => name.to_string(),
            None => format!("::{}", last_name(path)),
        }),
        _ => None,
    }
}

/// The patterns for the scrutinee as a whole: the alternatives of `pat`, without their guard.
pub fn alternatives(pat: &Pat) -> Vec<&Pat> {
    match pat {
        Pat::Guard(_) | Pat::Or(_) | Pat::Paren(_) | Pat::Type(_) => {
            parts(pat).into_iter().flat_map(alternatives).collect()
        }
        _ => vec![pat],
    }
}

/// The constructors below the outermost ones.
pub fn inner_constructors(pat: &Pat) -> Vec<&Pat> {
    fn collect<'a>(pat: &'a Pat, found: &mut Vec<&'a Pat>) {
        for part in parts(pat) {
            found.extend(constructor(part).map(|_| part));
            collect(part, found);
        }
    }
    let mut found = Vec::new();
    alternatives(pat).into_iter().for_each(|whole| collect(whole, &mut found));
    found
}

/// Whether it is `Some(name)`. Matched or not, it leaves nothing of an `Option`.
pub fn empties_option(pat: &Pat) -> bool {
    matches!(pat, Pat::TupleStruct(some) if some.path.is_ident("Some") && some.elems.first().and_then(plain_binding).is_some())
}

/// Whether it names each part that it leaves, in the order in which those drop.
pub fn lists_leftovers(pat: &Pat) -> bool {
    !has_rest(pat)
        && !any_part(pat, &|part| match part {
            Pat::Or(_) => has_leftover(part),
            // Fields drop in the order of their declaration, which a pattern need not keep.
            Pat::Slice(_) | Pat::Struct(_) => {
                parts(part).into_iter().filter(|inner| has_leftover(inner)).count() > 1
            }
            _ => false,
        })
}

/// Visits what [`parts`] gives, outermost first and from left to right.
pub fn for_each_owned_part(pat: &mut Pat, visit: &mut dyn FnMut(&mut Pat)) {
    struct Parts<'a>(&'a mut dyn FnMut(&mut Pat));

    impl VisitMut for Parts<'_> {
        fn visit_pat_mut(&mut self, pat: &mut Pat) {
            (self.0)(pat);
            if !parts(pat).is_empty() {
                visit_mut::visit_pat_mut(self, pat);
            }
        }

        fn visit_expr_mut(&mut self, _: &mut Expr) {}
    }

    Parts(visit).visit_pat_mut(pat);
}

/// A pattern with the one binding `name`, for what `inner` matches. `inner` is a part of `pat` itself.
pub fn naming(pat: &Pat, inner: &Pat, name: &Ident) -> Pat {
    struct Replacer(std::vec::IntoIter<Pat>);

    impl VisitMut for Replacer {
        fn visit_pat_mut(&mut self, part: &mut Pat) {
            self.0.next().into_iter().for_each(|new| *part = new);
        }

        fn visit_expr_mut(&mut self, _: &mut Expr) {}
    }

    let is_inner = |part: &Pat| std::ptr::eq(part, inner);
    let mut named = pat.clone();
    match pat {
        _ if is_inner(pat) => named = parse_quote!(#name @ #pat),
        Pat::Or(or) => {
            let case = or.cases.iter().find(|case| any_part(case, &is_inner)).or(or.cases.first());
            named = case.map_or(named, |case| naming(case, inner, name));
        }
        _ => {
            let parts =
                Vec::from_iter(parts(pat).into_iter().map(|part| naming(part, inner, name)));
            visit_mut::visit_pat_mut(&mut Replacer(parts.into_iter()), &mut named);
        }
    }
    blank(&named)
}

/// Whether these are the variants of an enum, or values. A lone one has to be `Some` or the like.
pub fn tells_variants<'a>(patterns: impl IntoIterator<Item = &'a Pat>, is_refutable: bool) -> bool {
    let wholes = Vec::from_iter(patterns.into_iter().flat_map(alternatives));
    let names =
        std::collections::BTreeSet::from_iter(wholes.iter().filter_map(|whole| constructor(whole)));
    is_refutable
        && (names.len() > 1
            || names.iter().any(|name| ["Some", "None", "Ok", "Err"].contains(&name.as_str()))
            || wholes.iter().any(|whole| matches!(whole, Pat::Lit(_) | Pat::Range(_))))
}
