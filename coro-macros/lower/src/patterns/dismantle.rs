//! Makes a pattern take all of its value.
//!
//! A state cannot hold half a value. So where a pattern would move some parts and leave others
//! behind, the others get names too, and are kept until they would have dropped.
//!
//! ```text
//! Ok((line, _))  →  Ok((line, rest))
//! Err(Closed)    →  rest @ Err(Closed)
//! ```

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Pat, parse_quote};

use super::{map_bindings, spell_out};
use crate::names::is_same_name;
use crate::tree::*;

pub struct Dismantled {
    /// Binds the leftovers too, as its oldest bindings.
    pub pattern: Pattern,
    /// Oldest first, so that they drop in the order of their fields.
    pub leftovers: Vec<Leftover>,
    /// Patterns that bind `part` to a value which must not have a destructor of its own.
    pub taken_apart: Vec<Pat>,
}

pub struct Leftover {
    pub local: LocalId,
    /// The `ref` binding that stood in its place, and that the pattern no longer binds.
    pub viewer: Option<LocalId>,
}

/// What to do about `ref` bindings.
#[derive(Clone, Copy, PartialEq)]
pub enum Refs {
    Prevent,
    BecomeLeftovers,
}

/// `None` if some part cannot be named, as behind `..`.
pub fn dismantle(pattern: &Pattern, refs: Refs, cx: &mut Context) -> Option<Dismantled> {
    let mut syntax = pattern.syntax.clone();
    let mut leftovers = Vec::new();
    if pattern.simple().is_none() {
        let viewers = if refs == Refs::BecomeLeftovers { pattern.bindings.as_slice() } else { &[] };
        name_leftovers(&mut syntax, viewers, &mut leftovers, cx)?;
    }
    leftovers.reverse();
    let is_bound = |id: &LocalId| leftovers.iter().all(|leftover| leftover.viewer != Some(*id));
    let own = pattern.bindings.iter().copied().filter(is_bound);
    let bindings: Vec<_> = leftovers.iter().map(|leftover| leftover.local).chain(own).collect();
    let reordered = !leftovers.is_empty() && bindings.len() > 1;
    let taken_apart = constructors(&pattern.syntax);
    Some(Dismantled {
        pattern: Pattern { syntax, bindings, reordered, ..pattern.clone() },
        leftovers,
        taken_apart,
    })
}

fn name_leftovers(
    pat: &mut Pat,
    viewers: &[LocalId],
    leftovers: &mut Vec<Leftover>,
    cx: &mut Context,
) -> Option<()> {
    if is_inert(pat) {
        return Some(());
    }
    if matches!(pat, Pat::Macro(_) | Pat::Verbatim(_)) {
        return None;
    }
    let mut viewer = None;
    if let Pat::Ident(name @ syn::PatIdent { by_ref: Some(_), subpat: None, .. }) = pat {
        viewer = Some(*viewers.iter().find(|&&id| is_same_name(&cx.locals[id].name, &name.ident))?);
        *pat = parse_quote!(_);
    }
    if !binds(pat) {
        let rest = cx.generate("rest", Origin::Operand, Shape::Unknown);
        let name = &cx.locals[rest].name;
        *pat = match pat {
            Pat::Wild(_) => parse_quote!(#name),
            Pat::Or(_) => parse_quote!(#name @ (#pat)),
            _ => parse_quote!(#name @ #pat),
        };
        leftovers.push(Leftover { local: rest, viewer });
        return Some(());
    }
    let before = leftovers.len();
    let skips = parts(pat).iter().any(|part| matches!(part, Pat::Rest(_)));
    match pat {
        Pat::Ident(name) => return name.by_ref.is_none().then_some(()),
        Pat::Struct(syn::PatStruct { rest: Some(_), .. }) => return None,
        Pat::Slice(_) => {}
        _ if skips => return None,
        _ => {}
    }
    let mut parts_with_leftovers = 0;
    for part in parts(pat) {
        let count = leftovers.len();
        name_leftovers(part, viewers, leftovers, cx)?;
        parts_with_leftovers += usize::from(leftovers.len() > count);
    }
    match pat {
        // Named fields drop in the order of their declaration, which we cannot see.
        Pat::Struct(_) if parts_with_leftovers > 1 => return None,
        Pat::Struct(literal) => literal.fields.iter_mut().for_each(spell_out),
        Pat::Or(_) if leftovers.len() > before => return None,
        _ => {}
    }
    Some(())
}

fn parts(pat: &mut Pat) -> Vec<&mut Pat> {
    match pat {
        Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
        | Pat::Slice(syn::PatSlice { elems, .. }) => elems.iter_mut().collect(),
        Pat::Or(or) => or.cases.iter_mut().collect(),
        Pat::Struct(literal) => literal.fields.iter_mut().map(|field| &mut *field.pat).collect(),
        Pat::Paren(paren) => vec![&mut paren.pat],
        _ => Vec::new(),
    }
}

fn binds(pat: &Pat) -> bool {
    let mut binds = false;
    map_bindings(pat, &mut |_| {
        binds = true;
        true
    });
    binds
}

fn is_standard(path: &syn::Path) -> bool {
    let name = path.to_token_stream().to_string();
    matches!(name.as_str(), "Some" | "Ok" | "Err" | "Poll :: Ready")
}

/// Whether what the pattern matches has nothing to drop.
fn is_inert(pat: &Pat) -> bool {
    match pat {
        Pat::Lit(_) | Pat::Range(_) | Pat::Reference(_) => true,
        Pat::Ident(name) => name.ident == "None",
        Pat::Paren(paren) => is_inert(&paren.pat),
        Pat::Or(or) => or.cases.iter().all(is_inert),
        Pat::Tuple(tuple) => tuple.elems.iter().all(is_inert),
        Pat::TupleStruct(call) => is_standard(&call.path) && call.elems.iter().all(is_inert),
        _ => false,
    }
}

/// For each of the user's own types that `pat` looks into, a pattern that binds it to `part`.
fn constructors(pat: &Pat) -> Vec<Pat> {
    let mut found = Vec::new();
    match pat {
        _ if !binds(pat) => return found,
        Pat::Or(or) => return or.cases.iter().flat_map(constructors).collect(),
        Pat::TupleStruct(call) if is_standard(&call.path) => {}
        Pat::TupleStruct(_) | Pat::Struct(_) => found.push(parse_quote!(part)),
        _ => {}
    }
    for (index, part) in parts(&mut pat.clone()).into_iter().enumerate() {
        for inner in constructors(part) {
            let mut outer = super::blank(pat);
            *parts(&mut outer)[index] = inner;
            found.push(outer);
        }
    }
    found
}

/// Closures that compile only if no value that was taken apart implements `Drop`. Such a value
/// would have stayed whole, and run its destructor later.
pub fn destructor_checks(taken_apart: &[Pat], cx: &Context) -> Vec<TokenStream> {
    let mut seen = std::collections::BTreeSet::new();
    let distinct = taken_apart.iter().filter(|pat| seen.insert(quote!(#pat).to_string()));
    let check = |pat: &Pat| {
        let no_destructor = cx.names.runtime("no_destructor");
        match pat {
            Pat::Ident(_) => no_destructor,
            _ => quote!(|value| if let #pat = value { #no_destructor(part) }),
        }
    };
    distinct.map(check).collect()
}
