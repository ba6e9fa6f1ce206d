//! `join!`, `try_join!` and `select!`, as one suspension and plain Rust around it.
//!
//! In native async they are macros of their own. In an `#[async_fn]` `desugar` makes the same
//! rewrite, so the two cannot differ.
//!
//! ```text
//! select! {           →  let winner = {
//!     x = a => f(x),         let (future, future_2) = (a, b);
//!     _ = b => g(),          await_task!(select(branch(future, branch(future_2, End))))
//! }                      };
//!                        match winner { Left(x) => f(x), Right(Left(_)) => g() }
//! ```

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, Pat, Token};

use crate::guesses::is_binding;
use crate::ir::pattern::blank_where;
use crate::prepare::check_depth;
use crate::syntax::names::Names;
use crate::syntax::source::Source;
use crate::syntax::tokens::first_span;

const NOT_OURS: &str = "import this macro from `coro_core`, since any other hides an `.await`";

/// A macro that waits for several futures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Composition {
    /// `join!`
    Join,
    /// `try_join!`
    TryJoin,
    /// `select!`
    Select,
}

impl Composition {
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name {
            "join" => Some(Self::Join),
            "try_join" => Some(Self::TryJoin),
            "select" => Some(Self::Select),
            _ => None,
        }
    }

    /// A call that gives `Ours` if the macro is ours. Most others pass the error on.
    pub(crate) fn proof(self, path: &syn::Path) -> TokenStream {
        let error = quote_spanned!(first_span(path)=> ::core::compile_error!(#NOT_OURS));
        let arguments = match self {
            Self::Select => quote!(_ = ::core::future::ready(()) => #error),
            _ => error,
        };
        quote!(_ = async { let _: ::coro_core::machine::Ours = #path!(#arguments); })
    }

    /// Expands the macro where it stands in native async.
    pub fn expand(self, input: TokenStream) -> TokenStream {
        if let Err(error) = check_depth(input.clone()) {
            return error.into_compile_error();
        }
        if input.to_string().contains(NOT_OURS) {
            return quote!(::coro_core::machine::Ours);
        }
        let mut names = Names::avoiding(input.clone());
        self.rewrite(input, &mut names, &|future| quote!(#future.await))
            .unwrap_or_else(syn::Error::into_compile_error)
    }

    /// `wait` writes the one suspension.
    pub(crate) fn rewrite(
        self,
        input: TokenStream,
        names: &mut Names,
        wait: &dyn Fn(TokenStream) -> TokenStream,
    ) -> syn::Result<TokenStream> {
        if self == Self::Select {
            let select = syn::parse2::<Select>(input)?;
            return Ok(select.split_on_cfg().unwrap_or_else(|| select.rewrite(names, wait)));
        }
        let arguments = |input: ParseStream<'_>| {
            Ok((parse_biased(input)?, Punctuated::<Expr, Token![,]>::parse_terminated(input)?))
        };
        let (is_biased, operands) = arguments.parse2(input)?;
        let operands = Vec::from_iter(&operands);
        let (evaluate, futures) = evaluate(&operands, names);
        let outputs = wait(self.join(is_biased, &operands, &futures, names));
        Ok(quote_spanned!(Span::mixed_site()=> { #evaluate #outputs }))
    }

    /// The future of a `join!` or `try_join!`. It keeps the outputs in `(Option, (Option, ()))`.
    fn join(
        self,
        is_biased: bool,
        operands: &[&Expr],
        futures: &[Ident],
        names: &mut Names,
    ) -> TokenStream {
        let [part, try_join] = ["part", "try_join"].map(parts);
        let (result, option) = (quote!(::core::result::Result), quote!(::core::option::Option));
        let [kept, output] = ["kept", "output"].map(|hint| names.fresh(hint));
        let (mut arms, mut all) = (TokenStream::new(), TokenStream::new());
        for index in 0..futures.len() {
            let pattern = nth_output(index, &output);
            let place = (0..index).fold(quote!(#kept), |place, _| quote!((#place.1)));
            let value =
                if self == Self::Join { quote!(#result::Ok(#output)) } else { quote!(#output) };
            arms.extend(quote!(#pattern => #result::map(#value, |#output| #place.0 = #option::Some(#output)),));
            all.extend(quote!(#option::unwrap(#place.0),));
        }
        let name = if self == Self::Join { "join!" } else { "try_join!" };
        let list = operands.iter().zip(futures).rfold(parts("End"), |rest, (operand, future)| {
            let text = text_of(operand);
            quote!(#part(#name, #text, #future, #rest))
        });
        let kept_type = futures.iter().fold(quote!(()), |rest, _| quote!((#option<_>, #rest)));
        let (error, flatten) = match self {
            Self::Join => {
                (quote!(::core::convert::Infallible), quote!(|#result::Ok(#kept)| (#all)))
            }
            _ => (quote!(_), quote!(|#output| #result::map(#output, |#kept| (#all)))),
        };
        let store = quote!(|#kept, #output| match #output { #arms });
        quote!(#try_join::<#error, #kept_type, _, _>(#is_biased, #list, #store, #flatten))
    }
}

/// The pattern for an output of the list's future at `index`: `Right(Left(pattern))` for 1.
fn nth_output(index: usize, pattern: &impl ToTokens) -> TokenStream {
    let [left, right] = ["Left", "Right"].map(parts);
    (0..index).fold(quote!(#left(#pattern)), |inner, _| quote!(#right(#inner)))
}

/// What a dump calls the branch that waits for `operand`.
fn text_of(operand: &Expr) -> String {
    Source::new(first_span(operand), operand.to_token_stream()).text
}

fn parts(item: &str) -> TokenStream {
    let item = Ident::new(item, Span::call_site());
    quote!(::coro_core::future::parts::#item)
}

/// A statement that evaluates the operands, and the names that it gives them.
///
/// Their temporaries, such as a lock's guard, end with it, and so before the wait. As in tokio it
/// makes a tuple, which extends the life of the temporary in `&mut make()` or `pin!(..)`.
fn evaluate(operands: &[&Expr], names: &mut Names) -> (TokenStream, Vec<Ident>) {
    let futures = Vec::from_iter(operands.iter().map(|operand| {
        // An operand that is no future gets the error.
        let mut name = names.fresh("future");
        name.set_span(name.span().located_at(first_span(operand)));
        name
    }));
    (quote!(let (#(#futures,)*) = (#(#operands,)*);), futures)
}

syn::custom_keyword!(biased);

fn parse_biased(input: ParseStream<'_>) -> syn::Result<bool> {
    let is_biased = input.peek(biased) && input.peek2(Token![;]);
    if is_biased {
        input.parse::<biased>()?;
        input.parse::<Token![;]>()?;
    }
    Ok(is_biased)
}

/// The input of a `select!`.
#[derive(Clone)]
pub(crate) struct Select {
    is_biased: bool,
    pub(crate) branches: Vec<Branch>,
    pub(crate) otherwise: Option<Expr>,
}

/// `#[cfg(..)] pattern = future, if condition => handler`
#[derive(Clone)]
pub(crate) struct Branch {
    pub(crate) cfgs: Vec<Attribute>,
    pub(crate) pattern: Pat,
    pub(crate) future: Expr,
    pub(crate) condition: Option<Expr>,
    pub(crate) handler: Expr,
}

impl Parse for Select {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let is_biased = parse_biased(input)?;
        if input.is_empty() {
            return Err(input.error("expected a branch: `pattern = future => handler`"));
        }
        let mut branches = Vec::new();
        while !input.is_empty() && !input.peek(Token![else]) {
            let cfgs = input.call(Attribute::parse_outer)?;
            let is_cfg =
                |attr: &Attribute| attr.path().is_ident("cfg") && attr.meta.require_list().is_ok();
            if let Some(other) = cfgs.iter().find(|attr| !is_cfg(attr)) {
                return Err(syn::Error::new_spanned(other, "a branch takes only `#[cfg(..)]`"));
            }
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            input.parse::<Token![=]>()?;
            let future = input.parse()?;
            let comma = input.parse::<Option<Token![,]>>()?;
            let condition = comma.map(|_| input.parse::<Token![if]>().and_then(|_| input.parse()));
            let condition = condition.transpose()?;
            branches.push(Branch { cfgs, pattern, future, condition, handler: handler(input)? });
        }
        let otherwise = input.parse::<Option<Token![else]>>()?.map(|_| handler(input));
        Ok(Self { is_biased, branches, otherwise: otherwise.transpose()? })
    }
}

/// As in a `match`, a block needs no comma after it.
fn handler(input: ParseStream<'_>) -> syn::Result<Expr> {
    input.parse::<Token![=>]>()?;
    let handler = input.call(Expr::parse_with_earlier_boundary_rule)?;
    input.parse::<Option<Token![,]>>()?;
    Ok(handler)
}

impl ToTokens for Select {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.is_biased.then(|| quote!(biased;)));
        for Branch { cfgs, pattern, future, condition, handler } in &self.branches {
            let condition = condition.iter();
            tokens.extend(quote!(#(#cfgs)* #pattern = #future #(, if #condition)* => #handler,));
        }
        // `#[cfg]` may have left no branch.
        if self.otherwise.is_some() || self.branches.is_empty() {
            let otherwise = self.otherwise();
            tokens.extend(quote!(else => #otherwise));
        }
    }
}

impl Select {
    /// In native async, hands the call back once for each answer to its first `#[cfg]`. In an
    /// `#[async_fn]` none is left, since `prepare` has done so with the whole function.
    fn split_on_cfg(&self) -> Option<TokenStream> {
        let index = self.branches.iter().position(|branch| !branch.cfgs.is_empty())?;
        let (mut with, mut without) = (self.clone(), self.clone());
        let cfg = with.branches[index].cfgs.remove(0);
        without.branches.remove(index);
        let predicate = &cfg.meta.require_list().ok()?.tokens;
        Some(quote!({
            #[cfg(#predicate)]
            {
                ::coro_core::select! { #with }
            }
            #[cfg(not(#predicate))]
            {
                ::coro_core::select! { #without }
            }
        }))
    }

    fn otherwise(&self) -> TokenStream {
        self.otherwise.as_ref().map_or_else(
            || quote!(::core::panic!("all branches are disabled and there is no else branch")),
            ToTokens::to_token_stream,
        )
    }

    fn rewrite(&self, names: &mut Names, wait: &dyn Fn(TokenStream) -> TokenStream) -> TokenStream {
        let [branch, select] = ["branch", "select"].map(parts);
        let (winner, output) = (names.fresh("winner"), names.fresh("output"));
        // Every condition is evaluated before any future, which may borrow what it reads.
        let (mut conditions, mut arms) = (TokenStream::new(), TokenStream::new());
        let mut enabled = Vec::new();
        for (index, Branch { pattern, condition, handler, .. }) in self.branches.iter().enumerate()
        {
            enabled.push(condition.as_ref().map_or(quote!(true), |condition| {
                let name = names.fresh("enabled");
                conditions.extend(quote!(let #name: bool = #condition;));
                quote!(#name)
            }));
            let pattern = nth_output(index, pattern);
            arms.extend(quote!(::core::option::Option::Some(#pattern) => #handler,));
        }
        let operands = Vec::from_iter(self.branches.iter().map(|branch| &branch.future));
        let (evaluate, futures) = evaluate(&operands, names);
        let branches = self.branches.iter().zip(enabled).zip(futures);
        let list = branches.rfold(parts("End"), |rest, ((one, enabled), future)| {
            let pattern = blank_where(&one.pattern, is_binding);
            let accepts = match pattern {
                Pat::Wild(_) => quote!(|_| true),
                _ => quote!(|#output| ::core::matches!(*#output, #pattern)),
            };
            let text = text_of(&one.future);
            quote!(#branch(#text, #enabled, #future, #accepts, #rest))
        });
        let (is_biased, otherwise) = (self.is_biased, self.otherwise());
        let selected = wait(quote!(#select(#is_biased, #list)));
        quote_spanned! {Span::mixed_site()=> {
            #conditions
            let #winner = { #evaluate #selected };
            match #winner { #arms _ => #otherwise }
        }}
    }
}
