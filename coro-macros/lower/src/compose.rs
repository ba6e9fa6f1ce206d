//! `join!`, `try_join!` and `select!`, as one suspension and plain Rust around it.
//!
//! In native async they are macros of their own. In an `#[async_fn]` `desugar` makes the same
//! rewrite, so the two cannot differ.
//!
//! ```text
//! select! { x = a => f(x), _ = b => g() }  →  let winner = await_task!(select(branch(a, branch(b, End))));
//!                                             match winner { Left(x) => f(x), Right(Left(_)) => g() }
//! ```

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Pat, Token};

use crate::guesses::is_binding;
use crate::ir::pattern::blank_where;
use crate::prepare::check_depth;
use crate::syntax::names::Names;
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
        if input.to_string().contains(NOT_OURS) {
            return quote!(::coro_core::machine::Ours);
        }
        let mut names = Names::avoiding(input.clone());
        check_depth(input.clone())
            .and_then(|()| self.rewrite(input, &mut names, &|future| quote!(#future.await)))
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
            return Ok(syn::parse2::<Select>(input)?.rewrite(names, wait));
        }
        let futures = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(input)?;
        let outputs = Vec::from_iter(futures.iter().map(|_| names.fresh("output")));
        let (join, part) = match self {
            Self::Join => (parts("join"), parts("part")),
            _ => (parts("try_join"), parts("try_part")),
        };
        let list = futures.iter().rfold(parts("End"), |rest, future| quote!(#part(#future, #rest)));
        let nested = outputs.iter().rfold(quote!(()), |rest, output| quote!((#output, #rest)));
        let (joined, flatten) = (quote!(#join(#list)), quote!(|#nested| (#(#outputs,)*)));
        let result = names.fresh("result");
        let flatten = match self {
            Self::Join => flatten,
            _ => quote!(|#result| ::core::result::Result::map(#result, #flatten)),
        };
        Ok(wait(quote!(::coro_core::future::FutureExt::map(#joined, #flatten))))
    }
}

fn parts(item: &str) -> TokenStream {
    let item = syn::Ident::new(item, Span::call_site());
    quote!(::coro_core::future::parts::#item)
}

struct Select {
    is_biased: bool,
    branches: Vec<Branch>,
    otherwise: Option<Expr>,
}

/// `pattern = future, if condition => handler`
struct Branch {
    pattern: Pat,
    future: Expr,
    condition: Option<Expr>,
    handler: Expr,
}

syn::custom_keyword!(biased);

impl Parse for Select {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let is_biased = input.peek(biased) && input.peek2(Token![;]);
        if is_biased {
            input.parse::<biased>()?;
            input.parse::<Token![;]>()?;
        }
        if input.is_empty() {
            return Err(input.error("expected a branch: `pattern = future => handler`"));
        }
        let mut branches = Vec::new();
        while !input.is_empty() && !input.peek(Token![else]) {
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            input.parse::<Token![=]>()?;
            let future = input.parse()?;
            let comma = input.parse::<Option<Token![,]>>()?;
            let condition = comma.map(|_| input.parse::<Token![if]>().and_then(|_| input.parse()));
            let condition = condition.transpose()?;
            branches.push(Branch { pattern, future, condition, handler: handler(input)? });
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

impl Select {
    fn rewrite(self, names: &mut Names, wait: &dyn Fn(TokenStream) -> TokenStream) -> TokenStream {
        let [branch, select, first, left, right] =
            ["branch", "select", "First", "Left", "Right"].map(parts);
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
            let pattern =
                (0..index).fold(quote!(#left(#pattern)), |inner, _| quote!(#right(#inner)));
            arms.extend(quote!(::core::option::Option::Some(#pattern) => #handler,));
        }
        let list = self.branches.iter().zip(enabled).rfold(parts("End"), |rest, (one, enabled)| {
            let (future, pattern) = (&one.future, blank_where(&one.pattern, is_binding));
            let accepts = match pattern {
                Pat::Wild(_) => quote!(|_| true),
                _ => quote!(|#output| ::core::matches!(*#output, #pattern)),
            };
            quote!(#branch(#enabled, #future, #accepts, #rest))
        });
        let order = if self.is_biased { quote!(InOrder) } else { quote!(Any) };
        let selected = wait(quote!(#select(#first::#order, #list)));
        let otherwise = self.otherwise.map_or_else(
            || quote!(::core::panic!("all branches are disabled and there is no else branch")),
            |otherwise| quote!(#otherwise),
        );
        quote_spanned! {Span::mixed_site()=> {
            #conditions
            let #winner = #selected;
            match #winner { #arms _ => #otherwise }
        }}
    }
}
