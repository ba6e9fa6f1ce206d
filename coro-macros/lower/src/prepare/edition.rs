//! Finds out the edition of the user's code, where it matters.
//!
//! No API tells a macro the edition. For code that no macro wrote, it is the one in rustc's arguments.
//!
//! Other code may come from another crate, and an editor passes no arguments. But `$x:expr` matches `_`
//! only from 2024 on, and `$x:pat` matches `a | b` only from 2021 on, each by the span of that word. So
//! there the body becomes a `macro_rules!` with the user's span, which calls the compiler again with
//! the answer.

use std::cell::Cell;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};

use crate::guesses::hygiene;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    E2018,
    E2021,
    E2024,
}

/// What is known of the editions. A macro may put code of another crate into a function, so there is
/// an answer for each [`origin`].
#[derive(Default)]
pub struct Editions {
    known: Vec<(String, Edition)>,
    /// The first question that had no answer.
    unknown: Cell<Option<Span>>,
    /// Otherwise all code is taken to be of 2024.
    can_ask: bool,
}

impl Editions {
    /// For an expansion that rustc will read, and so can answer.
    pub fn asking() -> Self {
        Self { can_ask: true, ..Self::default() }
    }

    /// Whether a question was left open, so that the function will be compiled again.
    pub fn will_ask(&self) -> bool {
        self.can_ask && self.unknown.get().is_some()
    }

    /// 2024 if it is not known yet.
    pub fn at(&self, span: Span) -> Edition {
        let origin = origin(span);
        let is_ours = |ours: Span| hygiene(ours).is_some() && hygiene(ours) == hygiene(span);
        if is_ours(Span::call_site()) || is_ours(Span::mixed_site()) {
            return Edition::E2024;
        }
        let answer = self.known.iter().find(|(known, _)| *known == origin);
        answer.map(|&(_, edition)| edition).or_else(|| from_arguments(span)).unwrap_or_else(|| {
            self.unknown.set(self.unknown.get().or(Some(span)));
            Edition::E2024
        })
    }

    /// If a question was left open, statements that call `lower_in_edition!` with one more answer.
    pub fn ask_again(&self, rest: &TokenStream) -> Option<TokenStream> {
        let span = self.unknown.get().filter(|_| self.can_ask)?;
        let known = self.known.iter().map(|(file, edition)| {
            let year = [2018, 2021, 2024][*edition as usize];
            quote!(#year #file)
        });
        let (file, lower) = (origin(span), quote!(::coro_core::machine::lower_in_edition));
        let (name, alias) = (
            quote::format_ident!("__edition{}", self.known.len(), span = span),
            quote::format_ident!("__ask_edition{}", self.known.len()),
        );
        let question = quote_spanned! {span=>
            macro_rules! #name {
                ($new:expr, $old:pat, $($rest:tt)*) => { #lower! { 2024 $($rest)* } };
                (_, $newer:pat, $($rest:tt)*) => { #lower! { 2021 $($rest)* } };
                (_, _ | _, $($rest:tt)*) => { #lower! { 2018 $($rest)* } };
            }
        };
        // The `use` lets the call come first, so that a reader meets the machine before the question.
        // Without the `allow`, `cargo fix --edition` would edit the user's code at that span.
        Some(quote! {
            #alias! { _, _ | _, #file #(#known)* #rest }
            #[allow(edition_2024_expr_fragment_specifier, rust_2021_incompatible_or_patterns, unused_macro_rules)]
            #question
            use #name as #alias;
        })
    }
}

/// rustc's `--edition`, if `span` is from no macro. rustc gives all such spans the hygiene 0.
fn from_arguments(span: Span) -> Option<Edition> {
    (hygiene(span)? == "0").then_some(())?;
    let mut arguments = std::env::args_os().filter_map(|argument| argument.into_string().ok());
    let option = arguments.find(|argument| argument.starts_with("--edition"))?;
    match option.strip_prefix("--edition=").or(arguments.next().as_deref())? {
        "2018" => Some(Edition::E2018),
        "2021" => Some(Edition::E2021),
        "2024" => Some(Edition::E2024),
        _ => None,
    }
}

/// The file and the macro expansion that a token is from.
fn origin(span: Span) -> String {
    span.file() + &hygiene(span).unwrap_or_default()
}

impl Parse for Editions {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut editions = Self::asking();
        while let Some(year) = input.parse::<Option<syn::LitInt>>()? {
            let edition = match year.base10_parse()? {
                2018 => Edition::E2018,
                2021 => Edition::E2021,
                _ => Edition::E2024,
            };
            editions.known.push((input.parse::<syn::LitStr>()?.value(), edition));
        }
        Ok(editions)
    }
}
