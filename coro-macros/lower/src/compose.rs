//! `join!`, `try_join!` and `select!`, as one suspension and plain Rust around it.
//!
//! In native async they are macros of their own. In an `#[async_fn]` `desugar` makes the same
//! rewrite, so the two cannot differ.
//!
//! ```text
//! select! {            →  let recv_branch = branch("rx.recv()", rx.recv(), Selected::Recv);
//!     x = rx.recv() =>    let sleep_branch = branch("sleep(d)", sleep(d), Selected::Sleep);
//!         f(x),           match await_task!(first_of(either(recv_branch, sleep_branch), || Selected::Else)) {
//!     _ = sleep(d) =>         Selected::Recv(x) => f(x),
//!         g(),                Selected::Sleep(_sleep) => g(),
//! }                           Selected::Else => panic!(..),
//!                         }
//! ```
//!
//! Each operand has a statement of its own, so its temporaries, such as a lock's guard, drop before the wait.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Expr, Ident, Pat, Token};

use crate::guesses::{is_binding, is_constructor, subject};
use crate::ir::pattern::blank_where;
use crate::ir::{self, Place, Search};
use crate::prepare::check_depth;
use crate::syntax::fragments::KeepPrecedence;
use crate::syntax::names::{Names, camel_case, respanned, snake_case};
use crate::syntax::source::Source;
use crate::syntax::tokens::first_span;

const NOT_OURS: &str =
    "import this macro from `coro_core`, or call tokio's by its path; any other hides an `.await`";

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

/// Whose macro the user has called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Library {
    Coro,
    /// Its macros evaluate all operands in one statement, and its `select!` heeds its own budget.
    Tokio,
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
        let wait = |future| {
            quote!(::coro_core::machine::a_macro_that_waits_has_to_become_an_async_fn!(#future))
        };
        let rewritten = self.rewrite(input, Library::Coro, &mut names, "__Selected", &wait);
        let expanded = rewritten.and_then(|Rewritten { winners, expr }| {
            let mut expr = syn::parse2(expr)?;
            KeepPrecedence.visit_expr_mut(&mut expr);
            Ok(if winners.is_some() { quote!({ #winners #expr }) } else { quote!(#expr) })
        });
        expanded.unwrap_or_else(syn::Error::into_compile_error)
    }

    /// `wait` writes the one suspension. The enum of a `select!` is named after `enum_hint`.
    pub(crate) fn rewrite(
        self,
        input: TokenStream,
        library: Library,
        names: &mut Names,
        enum_hint: &str,
        wait: &dyn Fn(TokenStream) -> TokenStream,
    ) -> syn::Result<Rewritten> {
        if self == Self::Select {
            let select = syn::parse2::<Select>(input)?;
            let split = select.split_on_cfg().map(|expr| Rewritten { winners: None, expr });
            return Ok(split
                .unwrap_or_else(|| select.rewrite(names.fresh(enum_hint), library, names, wait)));
        }
        let arguments = |input: ParseStream<'_>| {
            Ok((parse_biased(input)?, Punctuated::<Expr, Token![,]>::parse_terminated(input)?))
        };
        let (is_biased, operands) = arguments.parse2(input)?;
        Ok(Rewritten {
            winners: None,
            expr: self.join(is_biased, &Vec::from_iter(&operands), library, names, wait),
        })
    }

    fn join(
        self,
        is_biased: bool,
        operands: &[&Expr],
        library: Library,
        names: &mut Names,
        wait: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (part, all_of, nothing) = match self {
            Self::Join => (item("part"), item("all_of"), quote!(())),
            _ => (item("try_part"), item("try_all_of"), quote!(::core::result::Result::Ok(()))),
        };
        let (mut statements, mut parts, mut outputs) = (TokenStream::new(), Vec::new(), Vec::new());
        let is_together = library != Library::Coro && has_early_temporary(operands);
        let mut evaluated =
            evaluate_together(operands, is_together, &mut statements, names).into_iter();
        for operand in operands {
            let future =
                evaluated.next().unwrap_or_else(|| evaluate(operand, &mut statements, names));
            let text = text_of(operand);
            let name = name_for(operand, "part", names);
            statements.extend(quote!(let #name = #part(#text, #future);));
            parts.push(quote!(#name));
            outputs.push(name_for(operand, "output", names).into_token_stream());
        }
        let (both, order) = (item("both"), item(if is_biased { "Biased" } else { "InTurn" }));
        let pairs = nested(outputs.clone(), |first, rest| quote!((#first, #rest)));
        let future = match nested(parts, |first, rest| quote!(#both(#first, #rest))) {
            Some(parts) => quote!(#all_of(#order, #parts, |#pairs| (#(#outputs,)*))),
            None => quote!(::core::future::ready(#nothing)),
        };
        let outputs = wait(future);
        quote!({ #statements #outputs })
    }
}

/// What a macro's call becomes.
pub(crate) struct Rewritten {
    /// For a `select!`, the enum that says which branch has won, and any other item that it needs.
    pub(crate) winners: Option<TokenStream>,
    pub(crate) expr: TokenStream,
}

/// `pair(a, pair(b, c))` for three items.
fn nested(
    items: Vec<TokenStream>,
    pair: impl Fn(TokenStream, TokenStream) -> TokenStream,
) -> Option<TokenStream> {
    items.into_iter().rev().reduce(|rest, first| pair(first, rest))
}

/// What a dump calls the branch that waits for `operand`.
fn text_of(operand: &Expr) -> String {
    Source::new(first_span(operand), operand.to_token_stream()).text
}

/// A local such as `recv_branch`, for `rx.recv()`.
fn name_for(operand: &Expr, role: &str, names: &mut Names) -> Ident {
    let name = names.fresh(&format!("{}_{role}", snake_case(&subject(operand))));
    respanned(&name, name.span().located_at(first_span(operand)))
}

/// The items of `coro_core::machine` that the rewrites name.
const ITEMS: [&str; 14] = [
    "Biased",
    "InTurn",
    "all_of",
    "biased_first_of",
    "both",
    "branch",
    "either",
    "first_of",
    "matching_branch",
    "only_if",
    "part",
    "try_all_of",
    "try_part",
    "within_budget",
];

fn item(name: &str) -> TokenStream {
    let name = Ident::new(name, Span::call_site());
    quote!(::coro_core::machine::#name)
}

/// Which of those items `expr` is the full path of. A machine imports it, once that is known to be safe.
pub(crate) fn item_in(expr: &Expr) -> Option<&'static str> {
    let Expr::Path(syn::ExprPath { path, .. }) = expr else { return None };
    let is_ours = path.leading_colon.is_some()
        && path.segments.len() == 3
        && path.segments[0].ident == "coro_core"
        && path.segments[1].ident == "machine";
    is_ours.then(|| ITEMS.into_iter().find(|item| path.segments[2].ident == item))?
}

/// The future of an operand. If that may extend a temporary, as `&mut make()` and `pin!(..)` do, it gets a
/// `let` among the `statements`, so that the temporary lasts for the whole wait.
fn evaluate(operand: &Expr, statements: &mut TokenStream, names: &mut Names) -> TokenStream {
    if !may_extend_temporary(operand) {
        return quote!(#operand);
    }
    let name = name_for(operand, "future", names);
    statements.extend(quote!(let #name = #operand;));
    quote!(#name)
}

/// tokio drops the temporaries of all operands after the last, which shows if an earlier one has any.
fn has_early_temporary(operands: &[&Expr]) -> bool {
    let makes_temporary = |expr: &Expr| {
        let borrowed = match expr {
            Expr::MethodCall(call) => Some(&*call.receiver),
            Expr::Reference(borrow) => Some(&*borrow.expr),
            Expr::Async(_) | Expr::Closure(_) => return Search::Skip,
            Expr::Binary(_) | Expr::Macro(_) | Expr::Match(_) => return Search::Found,
            _ => ir::base_of(expr).filter(|_| !matches!(expr, Expr::Paren(_))),
        };
        let is_value = |place| !matches!(Place::of(place).root, Expr::Path(_) | Expr::Lit(_));
        if borrowed.is_some_and(is_value) { Search::Found } else { Search::Descend }
    };
    let mut earlier = operands.iter().rev().skip(1);
    earlier.any(|operand| ir::search(|finder| finder.visit_expr(operand), makes_temporary))
}

/// If `is_together`, binds the futures with one `let`, and gives their names.
fn evaluate_together(
    operands: &[&Expr],
    is_together: bool,
    statements: &mut TokenStream,
    names: &mut Names,
) -> Vec<TokenStream> {
    if !is_together {
        return Vec::new();
    }
    let futures =
        Vec::from_iter(operands.iter().map(|it| name_for(it, "future", names).into_token_stream()));
    statements.extend(quote!(let (#(#futures,)*) = (#(#operands,)*);));
    futures
}

fn may_extend_temporary(operand: &Expr) -> bool {
    match operand {
        Expr::Async(_) | Expr::Field(_) | Expr::MethodCall(_) | Expr::Path(_) => false,
        Expr::Call(call) => is_constructor(&call.func),
        Expr::Group(group) => may_extend_temporary(&group.expr),
        Expr::Reference(borrow) => !matches!(Place::of(&borrow.expr).root, Expr::Path(_)),
        _ => true,
    }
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

    fn rewrite(
        &self,
        selected: Ident,
        library: Library,
        names: &mut Names,
        wait: &dyn Fn(TokenStream) -> TokenStream,
    ) -> Rewritten {
        // Every condition is evaluated before any future, which may borrow what it reads.
        let (mut conditions, mut statements, mut arms) =
            <(TokenStream, TokenStream, TokenStream)>::default();
        let (mut branches, mut rest) = (Vec::new(), quote!(#selected::Else));
        let variants = self.variants();
        let futures = Vec::from_iter(self.branches.iter().map(|branch| &branch.future));
        // tokio's `select!` calls `into_future` only after it has evaluated every operand.
        let is_together = library != Library::Coro && futures.len() > 1;
        let mut evaluated =
            evaluate_together(&futures, is_together, &mut statements, names).into_iter();
        let has_lets = evaluated.len() > 0 || futures.into_iter().any(may_extend_temporary);
        for (Branch { pattern, future, condition, handler, .. }, variant) in
            self.branches.iter().zip(&variants)
        {
            let operand =
                evaluated.next().unwrap_or_else(|| evaluate(future, &mut statements, names));
            let text = text_of(future);
            let (arguments, tested) =
                (quote!(#text, #operand, #selected::#variant), blank_where(pattern, is_binding));
            let mut branch = if always_matches(&tested) {
                let branch = item("branch");
                quote!(#branch(#arguments))
            } else {
                let (branch, output) = (item("matching_branch"), names.shared("it"));
                rest = quote!(_);
                quote!(#branch(#arguments, |#output| ::core::matches!(*#output, #tested)))
            };
            if let Some(condition) = condition {
                let (enabled, only_if) = (name_for(future, "enabled", names), item("only_if"));
                conditions.extend(quote!(let #enabled: bool = #condition;));
                branch = quote!(#only_if(#enabled, #branch));
            }
            let name = name_for(future, "branch", names);
            statements.extend(quote!(let #name = #branch;));
            branches.push(quote!(#name));
            // A binding drops where `_` would let the output drop, and leaves nothing in the enum to keep.
            let pattern = match pattern {
                Pat::Wild(_) => {
                    names.fresh(&format!("_{}", snake_case(&subject(future)))).into_token_stream()
                }
                _ => quote!(#pattern),
            };
            arms.extend(quote!(#selected::#variant(#pattern) => #handler,));
        }
        let (either, first_of) =
            (item("either"), item(if self.is_biased { "biased_first_of" } else { "first_of" }));
        let budget = (library == Library::Tokio).then(|| names.fresh("tokio_budget"));
        let winner = wait(match nested(branches, |first, rest| quote!(#either(#first, #rest))) {
            Some(branches) => {
                let select = quote!(#first_of(#branches, || #selected::Else));
                budget.as_ref().map_or(select.clone(), |budget| {
                    let within_budget = item("within_budget");
                    quote!(#within_budget(#budget, #select))
                })
            }
            None => quote!(::core::future::ready(#selected::Else)),
        });
        let otherwise = self.otherwise();
        let arms = quote!({ #arms #rest => #otherwise });
        // What an operand has extended has to drop before the handler runs.
        let expr = if has_lets {
            let name = names.fresh("winner");
            quote!({ #conditions let #name = { #statements #winner }; match #name #arms })
        } else {
            quote!({ #conditions #statements match #winner #arms })
        };
        let budget = budget.into_iter();
        let winners = quote! {
            enum #selected<#(#variants),*> { #(#variants(#variants),)* Else }
            #(::coro_core::machine::tokio_budget!(#budget);)*
        };
        Rewritten { winners: Some(winners), expr }
    }

    /// For each branch, a name for what it waits on: `Recv` for `rx.recv()`.
    fn variants(&self) -> Vec<Ident> {
        let mut taken = BTreeSet::from(["Else", "Self"].map(String::from));
        let variants = self.branches.iter().map(|branch| {
            let name = Some(camel_case(&subject(&branch.future)));
            let name = name
                .filter(|name| name.starts_with(char::is_alphabetic))
                .unwrap_or("Branch".into());
            let mut numbered =
                [name.clone()].into_iter().chain((2..).map(|number| format!("{name}{number}")));
            Ident::new(
                &numbered.find(|name| taken.insert(name.clone())).unwrap_or_default(),
                Span::call_site(),
            )
        });
        variants.collect()
    }
}

fn always_matches(pattern: &Pat) -> bool {
    match pattern {
        Pat::Tuple(tuple) => tuple.elems.iter().all(always_matches),
        _ => matches!(pattern, Pat::Wild(_)),
    }
}
