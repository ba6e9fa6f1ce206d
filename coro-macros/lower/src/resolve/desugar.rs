//! Rewrites a few pieces of syntax into simpler syntax that means the same.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Expr, Macro, Token, parse_quote, parse_quote_spanned};

use super::first_span;
use super::macros::{Argument, name_of};
use crate::compose::Composition;
use crate::names::{Names, for_each_token};
use crate::source::text_of;

/// rustc ignores the invisible group around a macro's `$e`, so precedence needs parentheses.
pub fn ungroup(group: syn::ExprGroup) -> Expr {
    match *group.expr {
        inner @ (Expr::Path(_)
        | Expr::Lit(_)
        | Expr::Call(_)
        | Expr::MethodCall(_)
        | Expr::Macro(_)
        | Expr::Block(_)
        | Expr::Paren(_)
        | Expr::Group(_)) => inner,
        inner => parse_quote!((#inner)),
    }
}

pub fn destructures(left: &Expr) -> bool {
    match left {
        Expr::Paren(paren) => destructures(&paren.expr),
        _ => matches!(left, Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_) | Expr::Call(_)),
    }
}

/// `(a, b) = pair` is `{ let (new_a, new_b) = pair; a = new_a; b = new_b; }`.
pub fn destructuring(assign: syn::ExprAssign, names: &mut Names) -> Expr {
    fn bind(left: &mut Expr, assignments: &mut TokenStream, names: &mut Names) {
        let parts: Vec<&mut Expr> = match left {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => elems.iter_mut().collect(),
            Expr::Struct(literal) => {
                let fields = literal.fields.iter_mut().map(|field| {
                    field.colon_token.get_or_insert_default();
                    &mut field.expr
                });
                fields.collect()
            }
            Expr::Paren(paren) => vec![&mut paren.expr],
            Expr::Infer(_) | Expr::Range(_) => Vec::new(),
            place => {
                let part = names.fresh("assigned");
                assignments.extend(quote!(#place = #part;));
                *place = parse_quote!(#part);
                Vec::new()
            }
        };
        parts.into_iter().for_each(|part| bind(part, assignments, names));
    }
    let syn::ExprAssign { mut left, right, .. } = assign;
    let mut assignments = TokenStream::new();
    bind(&mut left, &mut assignments, names);
    let block = quote!({ let #left = #right; #assignments });
    syn::parse2(block).unwrap_or_else(|error| Expr::Verbatim(error.to_compile_error()))
}

/// `tokio::pin!(x);` and `pin_mut!(x);` hide a `let`.
pub fn pin_statement(call: &Macro, has_semicolon: bool) -> Option<syn::Local> {
    let is_pin = has_semicolon && matches!(name_of(call).as_str(), "pin" | "pin_mut");
    let name: syn::Ident = call.parse_body().ok().filter(|_| is_pin)?;
    match parse_quote!(#[allow(unused_mut)] let mut #name = ::core::pin::pin!(#name);) {
        syn::Stmt::Local(local) => Some(local),
        _ => None,
    }
}

pub fn matches(call: &Macro) -> syn::Result<Expr> {
    call.parse_body_with(|input: ParseStream<'_>| {
        let value: Expr = input.parse()?;
        input.parse::<Token![,]>()?;
        let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
        let keyword: Option<Token![if]> = input.parse()?;
        let guard: Option<Expr> = keyword.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        syn::parse2(quote!((match (#value) { #pattern #keyword #guard => true, _ => false })))
    })
}

/// Spelled out, so that the text it prints is the user's whatever becomes of the operand.
pub fn dbg(call: &Macro, values: &[Argument], names: &mut Names) -> Expr {
    let span = first_span(&call.path);
    let place = quote_spanned!(span=> ::core::file!(), ::core::line!(), ::core::column!());
    let mut printed = values.iter().map(|value| {
        let (text, name) = (text_of(value.to_token_stream()), names.fresh("shown"));
        quote!((match (#value) {
            #name => {
                ::std::eprintln!("[{}:{}:{}] {} = {:#?}", #place, #text, &#name);
                #name
            }
        }))
    });
    match values.len() {
        0 => parse_quote!(::std::eprintln!("[{}:{}:{}]", #place)),
        1 => Expr::Paren(syn::parse2(printed.next().unwrap_or_default()).expect("built above")),
        _ => parse_quote!((#(#printed),*)),
    }
}

/// An assertion evaluates its message only on failure, and a `debug_assert!` may evaluate nothing.
/// Where such a part suspends, the branch has to be spelled out.
pub fn assertion(call: &Macro, name: &str, all: &[Argument], names: &mut Names) -> Option<Expr> {
    let span = first_span(&call.path);
    if let Some(plain) = name.strip_prefix("debug_") {
        may_suspend(call.tokens.clone()).then_some(())?;
        let plain = syn::Ident::new(plain, span);
        let assertion = quote_spanned!(span=> ::core::#plain!(#(#all),*));
        return Some(parse_quote!((if ::core::cfg!(debug_assertions) { #assertion; })));
    }
    let (checked, message) = all.split_at_checked(if name == "assert" { 1 } else { 2 })?;
    may_suspend(quote!(#(#message)*)).then_some(())?;
    let [left, right] = checked else {
        let panic: Expr = parse_quote_spanned!(span=> ::core::panic!(#(#message),*));
        return Some(parse_quote!((if !(#(#checked)*) { #panic })));
    };
    // The real macro still writes the report. It gets operands that repeat the verdict, and a
    // message that has been formatted already.
    let equal = name == "assert_ne";
    let negation = (!equal).then(|| quote!(!));
    let (first, second, text) = (names.fresh("left"), names.fresh("right"), names.fresh("message"));
    let path = &call.path;
    let report = quote_spanned! {span=>
        #path!(
            ::coro_core::machine::Compared { value: #first, equal: #equal },
            ::coro_core::machine::Compared { value: #second, equal: #equal },
            "{}",
            #text
        )
    };
    Some(parse_quote!(({
        match (&(#left), &(#right)) {
            (#first, #second) => if #negation(*#first == *#second) {
                let #text = ::core::format_args!(#(#message),*);
                #report;
            }
        }
    })))
}

fn may_suspend(tokens: TokenStream) -> bool {
    let mut words = Vec::new();
    for_each_token(tokens, &mut |token| words.push(token.to_string()));
    let suspends = |name: &str| {
        matches!(name, "await_task" | "yield_now") || Composition::named(name).is_some()
    };
    words.windows(2).any(|pair| pair[1] == "await" || (suspends(&pair[0]) && pair[1] == "!"))
}
