//! Under `serde`, the hash that ties a snapshot to the function that made it.
//!
//! It is part of the stored format: a change here makes every snapshot unreadable.

use proc_macro2::{Delimiter, Literal, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, GenericParam, Pat, ReceiverKind, Stmt, Token, Type};

use crate::options::Options;
use crate::prepare::Function;
use crate::syntax::tokens::{find_word, first_span, is_punct};

/// FNV-1a of the function's tokens, or else why they cannot vouch for a snapshot.
pub fn fingerprint(function: &Function, options: &Options) -> syn::Result<u64> {
    obstacle(function).map_or(Ok(()), Err)?;
    let (mut signature, mut body) = (function.signature.clone(), function.body.clone());
    let (mut yields, mut resumes) = (options.yields.clone(), options.resumes.clone());
    signature.asyncness = None;
    Normaliser.visit_signature_mut(&mut signature);
    body.iter_mut().for_each(|body| Normaliser.visit_block_mut(body));
    yields.iter_mut().chain(&mut resumes).for_each(|ty| Normaliser.visit_type_mut(ty));
    let is_generator = options.is_generator;
    let text = spell(quote!(#is_generator (#yields) (#resumes) #signature #body), Commas::Trim);
    Ok(text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    }))
}

fn obstacle(Function { signature, body, .. }: &Function) -> Option<syn::Error> {
    let mut generics = signature.generics.params.iter();
    let generic = generics.find(|param| !matches!(param, GenericParam::Lifetime(_)));
    let generic =
        generic.map(first_span).or_else(|| find_word(signature.inputs.to_token_stream(), "impl"));
    let borrowed_self = signature
        .receiver()
        .filter(|receiver| matches!(receiver.kind, ReceiverKind::Reference(..)));
    let (span, message) = if let Some(span) = find_word(quote!(#signature #body), "unsafe") {
        (span, "`serde` cannot go with `unsafe`: a snapshot may give the locals any values")
    } else if let Some(span) = generic {
        (
            span,
            "`serde` cannot go with a generic parameter: a snapshot cannot tell what it stood for",
        )
    } else {
        (borrowed_self?.self_token.span, "`serde` cannot save a borrowed `self`; take it by value")
    };
    Some(syn::Error::new(span, message))
}

/// Undoes what rustfmt does to the syntax, and marks the tuples, whose last comma may have a meaning.
struct Normaliser;

impl VisitMut for Normaliser {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Tuple(tuple) => tuple.elems.push(Expr::Verbatim(quote!(@))),
            Expr::Closure(closure) => remove_braces(&mut closure.body),
            _ => {}
        }
    }

    fn visit_pat_mut(&mut self, pat: &mut Pat) {
        visit_mut::visit_pat_mut(self, pat);
        match pat {
            Pat::Tuple(tuple) => tuple.elems.push(Pat::Verbatim(quote!(@))),
            Pat::Or(cases) => cases.leading_vert = None,
            _ => {}
        }
    }

    fn visit_type_tuple_mut(&mut self, tuple: &mut syn::TypeTuple) {
        visit_mut::visit_type_tuple_mut(self, tuple);
        tuple.elems.push(Type::Verbatim(quote!(@)));
    }

    fn visit_where_clause_mut(&mut self, clause: &mut syn::WhereClause) {
        visit_mut::visit_where_clause_mut(self, clause);
        clause.predicates.pop_punct();
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        visit_mut::visit_arm_mut(self, arm);
        remove_braces(&mut arm.body);
        arm.comma = Some(Default::default());
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        visit_mut::visit_block_mut(self, block);
        if let Some(Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), semicolon)) =
            block.stmts.last_mut()
        {
            *semicolon = None;
        }
    }

    /// As in rustfmt, arguments that are not expressions stay as they are.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        call.tokens = match call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
            Ok(mut arguments) => {
                arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                arguments.into_token_stream()
            }
            Err(_) => {
                let text = Literal::string(&spell(call.tokens.clone(), Commas::Keep));
                quote!(@ #text)
            }
        };
    }
}

fn remove_braces(body: &mut Expr) {
    while let Expr::Block(syn::ExprBlock { attrs, label: None, block }) = body
        && let ([], [Stmt::Expr(only, None)]) = (&attrs[..], &block.stmts[..])
    {
        *body = only.clone();
    }
}

/// What becomes of a comma that ends a list.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Commas {
    Trim,
    Keep,
}

/// The tokens without doc comments, in a spelling of our own: that of `Display` varies with rustc.
fn spell(tokens: TokenStream, commas: Commas) -> String {
    let (tokens, mut words) = (Vec::from_iter(tokens), Vec::new());
    let mut rest = &tokens[..];
    while let [token, later @ ..] = rest {
        rest = later;
        match token {
            TokenTree::Punct(punct) => match (punct.as_char(), later) {
                ('#', [doc, after @ ..]) if is_doc(doc) => rest = after,
                ('#', [bang, doc, after @ ..]) if is_punct(bang, '!') && is_doc(doc) => {
                    rest = after
                }
                (',', _)
                    if commas == Commas::Trim
                        && later.first().is_none_or(|next| is_punct(next, '>')) => {}
                // `a && b` is not `a & &b`. No other spacing changes what code means.
                ('&', [next, ..]) if punct.spacing() == Spacing::Joint && is_punct(next, '&') => {
                    words.push("&+".to_owned());
                }
                (other, _) => words.push(other.to_string()),
            },
            TokenTree::Group(group) => {
                let [open, close] = match group.delimiter() {
                    Delimiter::Parenthesis => ['(', ')'],
                    Delimiter::Bracket => ['[', ']'],
                    Delimiter::Brace => ['{', '}'],
                    Delimiter::None => ['«', '»'],
                };
                words.push(format!("{open}{}{close}", spell(group.stream(), commas)));
            }
            // By its value, since a string that goes on after a `\` is indented with its function.
            TokenTree::Literal(literal) => {
                words.push(match syn::parse2::<syn::LitStr>(quote!(#literal)) {
                    Ok(string) => format!("\"{}:{}", string.value().len(), string.value()),
                    Err(_) => literal.to_string(),
                })
            }
            TokenTree::Ident(ident) => words.push(ident.to_string()),
        }
    }
    words.join(" ")
}

fn is_doc(token: &TokenTree) -> bool {
    let TokenTree::Group(group) = token else { return false };
    matches!(&Vec::from_iter(group.stream())[..], [TokenTree::Ident(word), equals, _]
        if word == "doc" && is_punct(equals, '='))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(arguments: &str, function: &str) -> u64 {
        let mut options = Options::default();
        options.read(&arguments.parse().unwrap()).unwrap();
        fingerprint(&syn::parse_str(function).unwrap(), &options).unwrap()
    }

    fn of_body(body: &str) -> u64 {
        of("", &format!("fn f() {{ {body} }}"))
    }

    /// `tests/snapshot/changes.rs` expects the same of rustc's tokens, after the edition was asked for.
    #[test]
    fn the_hash_is_as_recorded() {
        let body = "if let Some(0) = String::new().find('a') {} else { yield_now!(); }";
        assert_eq!(of_body(body), 0xdce9_cdc6_92d6_312c);
    }

    #[test]
    fn comments_and_formatting_are_no_change() {
        for [before, after] in [
            ["let a = 1;", "/** Doc. */ let a /* one */ = 1; // Done.\n"],
            ["g::<A>(a, [b], S { c })", "g::<A,>(a, [b,], S { c, },)"],
            ["(a, b)", "(a, b,)"],
            ["m!(g(a),-b)", "m!(g(a,), -b)"],
            [
                "match a { A | B => b, _ => return }",
                "match a { | A | B => { b } _ => { return; } }",
            ],
            ["g(|a| a + 1)", "g(|a| { a + 1 })"],
            ["\"a\\\n b\"", "\"a\\\n     b\""],
        ] {
            assert_eq!(of_body(before), of_body(after), "{after}");
        }
        assert_eq!(of("", "fn f(a: u8) {}"), of("debug", "#[inline] pub fn f(a: u8,) {}"));
    }

    #[test]
    fn what_may_mean_something_else_is_a_change() {
        for [before, after] in [
            ["(a)", "(a,)"],
            ["let (a) = b;", "let (a,) = b;"],
            ["let a: (A);", "let a: (A,);"],
            ["m!((a))", "m!((a,))"],
            ["m!(a => (a))", "m!(a => (a,))"],
            ["a && b", "a & &b"],
            ["a", "a;"],
            ["g(|| a)", "g(|| { a; })"],
            ["\"a b\"", "\"a  b\""],
            ["(a + b) * c", "a + (b * c)"],
        ] {
            assert_ne!(of_body(before), of_body(after), "{after}");
        }
        assert_ne!(of("", "fn f(a: u8) {}"), of("", "fn f(a: i8) {}"));
        assert_ne!(of("yields = u8", "fn f() {}"), of("yields = i8", "fn f() {}"));
    }
}
