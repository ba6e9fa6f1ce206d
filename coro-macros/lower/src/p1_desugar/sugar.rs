//! Rewrites a few pieces of syntax into simpler syntax that means the same.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Ident, Macro, Stmt, Token, parse_quote, parse_quote_spanned};

use crate::guesses;
use crate::syntax::names::Names;
use crate::syntax::source::text_of;
use crate::syntax::tokens::{
    Word, count_word, find_macro, first_span, is_punct, starts_with_equals,
};

/// An argument of a macro, as it was written.
pub struct Written {
    pub name: Option<Ident>,
    pub value: Expr,
}

impl ToTokens for Written {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (name, value) = (self.name.iter(), &self.value);
        tokens.extend(quote!(#(#name =)* #value));
    }
}

pub fn arguments(call: &Macro) -> syn::Result<Vec<Written>> {
    let argument = |input: ParseStream<'_>| {
        let is_named =
            input.peek(Ident::peek_any) && input.peek2(Token![=]) && !input.peek2(Token![==]);
        let name = is_named.then(|| input.call(Ident::parse_any)).transpose()?;
        if is_named {
            input.parse::<Token![=]>()?;
        }
        Ok(Written { name, value: input.parse()? })
    };
    let list = |input: ParseStream<'_>| input.parse_terminated(argument, Token![,]);
    Ok(list.parse2(call.tokens.clone())?.into_iter().collect())
}

/// Whether the word is the `key` of `key = value` or `target: value` in a log macro. `self` is left to
/// `map_log_fields`, which makes sure that a key is not evaluated.
pub fn is_field_name(word: &Word<'_>) -> bool {
    let starts_field = word.before.last().is_none_or(|last| is_punct(last, ','));
    let is_target =
        word.ident == "target" && matches!(word.after, [colon, _, ..] if is_punct(colon, ':'));
    starts_field && word.ident != "self" && (starts_with_equals(word.after) || is_target)
}

pub fn destructures(left: &Expr) -> bool {
    match left {
        Expr::Paren(paren) => destructures(&paren.expr),
        _ => matches!(
            left,
            Expr::Tuple(_)
                | Expr::Array(_)
                | Expr::Struct(_)
                | Expr::Call(_)
                | Expr::Infer(_)
                | Expr::Range(_)
        ),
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

/// A later pass may put a call inside another expression, where Rust allows it no attribute. So `#[a] x.f();`
/// becomes `#[a] { x.f(); }`.
pub fn with_attributes_on_a_block(mut stmt: Stmt) -> Stmt {
    let attrs = match &mut stmt {
        Stmt::Expr(
            Expr::Await(syn::ExprAwait { attrs, .. })
            | Expr::Call(syn::ExprCall { attrs, .. })
            | Expr::MethodCall(syn::ExprMethodCall { attrs, .. })
            | Expr::Try(syn::ExprTry { attrs, .. }),
            Some(_),
        ) if !attrs.is_empty() => std::mem::take(attrs),
        _ => return stmt,
    };
    let block = syn::ExprBlock { attrs, label: None, block: crate::ir::block(vec![stmt]) };
    Stmt::Expr(Expr::Block(block), Some(Default::default()))
}

/// `tokio::pin!(x);` and `pin_mut!(x);` hide a `let`.
pub fn pin_statement(call: &Macro) -> Option<Vec<Stmt>> {
    let name: Ident = call.parse_body().ok().filter(|_| guesses::pins_in_place(call))?;
    let proof =
        quote!(const _: fn(()) = |#name| { #call; let _: ::core::pin::Pin<&mut ()> = #name; };);
    let pinned = parse_quote!(#[allow(unused_mut)] let mut #name = ::core::pin::pin!(#name););
    Some(vec![parse_quote!(#proof), pinned])
}

/// `addr_of!(place)` is `&raw const place`.
pub fn address(call: &Macro, name: &str) -> syn::Result<Expr> {
    let (place, kind) = (&call.tokens, if name == "addr_of" { quote!(const) } else { quote!(mut) });
    syn::parse2(quote!((&raw #kind #place)))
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
pub fn dbg(call: &Macro, values: &[Written], names: &mut Names) -> Expr {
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
pub fn assertion(call: &Macro, name: &str, all: &[Written], names: &mut Names) -> Option<Expr> {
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
    Some(parse_quote!((
        match (&(#left), &(#right)) {
            (#first, #second) => if #negation(*#first == *#second) {
                // Unlike a `let`, a `match` keeps the message's temporaries until the panic unwinds.
                match ::core::format_args!(#(#message),*) { #text => #report }
            }
        }
    )))
}

/// Our macros that suspend by themselves.
pub const SUSPENDING: [&str; 4] = ["await_task", "yield_now", "yield_value", "wait_until"];

pub fn may_suspend(tokens: TokenStream) -> bool {
    count_word(tokens.clone(), "await") > 0
        || find_macro(tokens.clone(), &SUSPENDING).is_some()
        || find_macro(tokens, &["join", "try_join", "select"]).is_some()
}
