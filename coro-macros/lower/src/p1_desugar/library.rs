//! The macros of `anyhow` and `serde_json`, where passing them through would not do.
//!
//! ```text
//! ensure!(await_task!(f()), "no")  →  if !await_task!(f()) { ensure!(false, "no") }
//! json!([a, await_task!(f())])     →  Value::Array(vec![json!(a), json!(await_task!(f()))])
//! ```

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Macro, Token};

use super::Desugarer;
use super::macros::Built;
use super::sugar::{Written, arguments, may_suspend};
use crate::guesses;
use crate::ir::{self, Argument, Context};
use crate::syntax::source::text_of;
use crate::syntax::tokens::{is_punct, last_name};

impl Desugarer<'_> {
    /// `None` leaves it an unknown macro.
    pub(super) fn library_macro(&mut self, call: &Macro) -> Option<Expr> {
        let (name, suspends) = (last_name(&call.path), may_suspend(call.tokens.clone()));
        let library = guesses::library_of(call, self.cx)
            .filter(|library| self.enclosure.is_none() && library != "eyre")?;
        let rewritten = match name.as_str() {
            "json" if suspends || self.awaits > 0 => self.json(call, suspends)?,
            "ensure" if suspends => {
                let spelled_out = self.ensure(call)?;
                self.desugared(syn::parse2(spelled_out).ok()?)
            }
            "anyhow" | "bail" | "format_err" if suspends => {
                let (mut built, written) = (Built::default(), arguments(call).ok()?);
                match &written[..] {
                    [error] => built.push(Argument::Value, error.value.clone()),
                    _ => built.format(&written),
                }
                self.marked(call, built)
            }
            _ => return None,
        };
        self.cx.names.has_unknown_macro = true;
        self.cx.library_macros.push((call.path.clone(), library.into()));
        Some(rewritten)
    }

    fn ensure(&mut self, call: &Macro) -> Option<TokenStream> {
        let (path, written) = (&call.path, arguments(call).ok()?);
        let (Written { value: condition, .. }, message) = written.split_first()?;
        let text = text_of(condition.to_token_stream());
        let failure = match (condition, message) {
            (Expr::Binary(compared), []) if ir::is_comparison(&compared.op) => {
                // The real macro compares, and describes the two sides. Only their text is put back.
                let [left, right, error] =
                    ["left", "right", "error"].map(|hint| self.cx.names.fresh(hint));
                let syn::ExprBinary { left: first, op, right: second, .. } = compared;
                let check = quote!(|| -> ::anyhow::Result<()> { #path!(*#left #op *#right); ::anyhow::Ok(()) });
                return Some(quote!((match (&(#first), &(#second)) {
                    (#left, #right) => if let ::core::result::Result::Err(#error) = (#check)() {
                        let #error = ::std::string::ToString::to_string(&#error);
                        ::anyhow::bail!("Condition failed: `{}`{}", #text, #error.splitn(3, '`').nth(2).unwrap_or_default());
                    }
                })));
            }
            (_, []) => {
                let message = format!("Condition failed: `{text}`");
                quote!(#path!(false, { #message }))
            }
            _ if may_suspend(quote!(#(#message)*)) => {
                quote!(use #path as _; ::anyhow::bail!(#(#message),*))
            }
            _ => quote!(#path!(false, #(#message),*)),
        };
        Some(quote!((if !(#condition) { #failure; })))
    }

    /// An object drops the temporaries of its values itself, and so stays as it is unless one suspends.
    fn json(&mut self, call: &Macro, suspends: bool) -> Option<Expr> {
        let (path, tokens) = (&call.path, Vec::from_iter(call.tokens.clone()));
        let spelled_out = match &tokens[..] {
            [TokenTree::Group(array)]
                if array.delimiter() == Delimiter::Bracket && !array.stream().is_empty() =>
            {
                let elems = |input: ParseStream<'_>| input.parse_terminated(json_value, Token![,]);
                let elems = elems.parse2(array.stream()).ok()?.into_iter();
                quote!(::serde_json::Value::Array(::std::vec![#(#path!(#elems)),*]))
            }
            [TokenTree::Group(object)] if object.delimiter() == Delimiter::Brace && suspends => {
                let entries =
                    |input: ParseStream<'_>| input.parse_terminated(json_entry, Token![,]);
                let (keys, values): (Vec<_>, Vec<_>) =
                    entries.parse2(object.stream()).ok()?.into_iter().unzip();
                let object = self.cx.names.fresh("object");
                quote!(::serde_json::Value::Object({
                    let mut #object = ::serde_json::Map::new();
                    #(::serde_json::Map::insert(&mut #object, ::core::convert::Into::into(#keys), #path!(#values));)*
                    #object
                }))
            }
            _ if guesses::has_no_temporaries(call, self.cx) => return None,
            _ => {
                let mut built = Built::default();
                built.borrow(None, &call.parse_body().ok()?);
                return Some(self.marked(call, built));
            }
        };
        let spelled_out = syn::parse2(spelled_out).ok()?;
        self.awaits += 1;
        let desugared = self.desugared(spelled_out);
        self.awaits -= 1;
        Some(desugared)
    }
}

fn json_value(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let ahead = input.fork();
    if ahead.parse::<TokenTree>().is_ok() && (ahead.is_empty() || ahead.peek(Token![,])) {
        return input.parse::<TokenTree>().map(Into::into);
    }
    input.parse::<Expr>().map(ToTokens::into_token_stream)
}

fn json_entry(input: ParseStream<'_>) -> syn::Result<(Expr, TokenStream)> {
    let key = input.parse()?;
    input.parse::<Token![:]>()?;
    Ok((key, json_value(input)?))
}

/// Takes the error out of `bail!(error)` and the like, if it may move a local.
pub fn split_off_error(call: &mut Macro, cx: &Context) -> Option<Expr> {
    guesses::library_of(call, cx)?;
    let (index, mut written) = (guesses::error_argument(call)?, arguments(call).ok()?);
    let error = written.pop().filter(|last| written.len() == index && last.name.is_none())?.value;
    may_move(&error).then_some(())?;
    // The condition keeps its tokens, since the macro may quote them.
    let tokens = Vec::from_iter(call.tokens.clone());
    let length =
        written.first().map_or(0, |condition| condition.to_token_stream().into_iter().count() + 1);
    (length == 0 || tokens.get(length - 1).is_some_and(|token| is_punct(token, ',')))
        .then_some(())?;
    call.tokens = tokens[..length].iter().cloned().collect();
    Some(error)
}

fn may_move(error: &Expr) -> bool {
    match error {
        Expr::Call(call) => call.args.iter().any(may_move),
        Expr::Field(field) => may_move(&field.base),
        Expr::MethodCall(call) => {
            !guesses::borrows_receiver(&call.method) && may_move(&call.receiver)
        }
        Expr::Path(path) => path.path.get_ident().is_some(),
        Expr::Struct(literal) => literal.fields.iter().any(|field| may_move(&field.expr)),
        _ => false,
    }
}
