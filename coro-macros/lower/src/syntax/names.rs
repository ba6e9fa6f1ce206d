//! Picks names that cannot collide with the user's.
//!
//! Hygiene protects neither type names nor a printed expansion, so the names differ as text. A
//! `macro_rules!` from outside cannot see them. A procedural macro can, but the source twin lacks
//! them, and so fails to compile if it names one.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::Ident;
use syn::ext::IdentExt;

use super::format_string::captured_names;
use super::tokens::for_each_token;

pub struct Names {
    /// Every word in the function.
    written: BTreeSet<String>,
    /// Where each of them first stands.
    spans: BTreeMap<String, Span>,
    generated: BTreeSet<String>,
    /// The last number given to each hint.
    numbers: BTreeMap<String, usize>,
    shared: BTreeMap<String, Ident>,
    imports: RefCell<BTreeSet<&'static str>>,
    /// The function calls a macro that may name any item of the user's, so we must hide none.
    pub has_unknown_macro: bool,
}

impl Names {
    pub fn avoiding(function: TokenStream) -> Self {
        let (mut written, mut spans) = (BTreeSet::new(), BTreeMap::new());
        for_each_token(function, &mut |token| match token {
            TokenTree::Ident(ident) => {
                _ = spans.entry(ident.unraw().to_string()).or_insert(ident.span())
            }
            TokenTree::Literal(literal) => written.extend(captured_names(literal)),
            _ => {}
        });
        written.extend(spans.keys().cloned());
        Self {
            written,
            spans,
            generated: BTreeSet::new(),
            numbers: BTreeMap::new(),
            shared: BTreeMap::new(),
            imports: RefCell::default(),
            has_unknown_macro: false,
        }
    }

    pub fn is_written(&self, test: impl Fn(&str) -> bool) -> bool {
        self.written.iter().any(|word| test(word))
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.written.contains(word)
    }

    /// So that an error about the name points at the user's code.
    pub fn as_first_written(&self, name: &str) -> Ident {
        Ident::new(name, self.spans.get(name).copied().unwrap_or_else(Span::call_site))
    }

    /// A local called `hint`, or `hint` with a number.
    pub fn fresh(&mut self, hint: &str) -> Ident {
        let written = std::mem::take(&mut self.written);
        let name = self.fresh_among(hint, &written);
        self.written = written;
        name
    }

    /// As [`Names::fresh`], where it is known which words of the function could be confused with it.
    pub fn fresh_among(&mut self, hint: &str, taken: &BTreeSet<String>) -> Ident {
        // `part_2` is one of ours, and its next namesake is `part_3` and not `part_2_2`.
        let numbered = hint.rsplit_once('_').filter(|(_, number)| number.parse::<usize>().is_ok());
        let mut name = hint.to_owned();
        let stem =
            numbered.filter(|_| self.generated.contains(hint)).map_or(hint, |(stem, _)| stem);
        let separator = if hint.starts_with(char::is_uppercase) { "" } else { "_" };
        let number = self.numbers.entry(stem.to_owned()).or_insert(1);
        while taken.contains(&name)
            || (name != hint && self.written.contains(&name))
            || self.imports.borrow().contains(name.as_str())
            || is_reserved(&name)
            || !self.generated.insert(name.clone())
        {
            *number += 1;
            name = format!("{stem}{separator}{number}");
        }
        // With `mixed_site`, a debugger would show each use of the name at the attribute.
        Ident::new(&name, Span::call_site())
    }

    /// As [`Names::fresh`], but the same name each time.
    pub fn shared(&mut self, hint: &str) -> Ident {
        let name = self.shared.get(hint).cloned().unwrap_or_else(|| self.fresh(hint));
        self.shared.insert(hint.to_owned(), name.clone());
        name
    }

    /// An item that the expansion declares.
    pub fn fresh_item(&mut self, hint: &str) -> Ident {
        let prefix = if self.has_unknown_macro { "__" } else { "" };
        self.fresh(&format!("{prefix}{hint}"))
    }

    /// An item of `coro_core::machine`: imported, unless the user may have a use for its name.
    pub fn runtime(&self, item: &'static str) -> TokenStream {
        let ident = Ident::new(item, Span::call_site());
        if self.has_unknown_macro {
            return quote!(__machine::#ident);
        }
        if self.written.contains(item) || self.generated.contains(item) {
            return quote!(::coro_core::machine::#ident);
        }
        self.imports.borrow_mut().insert(item);
        quote!(#ident)
    }

    /// Brings the methods of a trait of `coro_core::machine` into scope.
    pub fn import_trait(&self, item: &'static str) {
        self.imports.borrow_mut().insert(item);
    }

    /// Runs `list`, and forgets what it imported.
    pub fn without_importing<R>(&self, list: impl FnOnce() -> R) -> R {
        let before = self.imports.borrow().clone();
        let result = list();
        self.imports.replace(before);
        result
    }

    /// The `use` for everything that [`Names::runtime`] was asked for.
    pub fn imports(&self) -> TokenStream {
        let imports = self.imports.borrow();
        let items = imports.iter().map(|&item| {
            let ident = Ident::new(item, Span::call_site());
            let is_taken = self.has_unknown_macro || self.written.contains(item);
            if is_taken { quote!(#ident as _) } else { quote!(#ident) }
        });
        let module = self.has_unknown_macro.then(|| quote!(self as __machine,));
        quote!(use ::coro_core::machine::{#module #(#items),*};)
    }
}

/// Whether a word cannot be a name. `syn::parse_str` knows too, but starts rustc's parser each time.
#[rustfmt::skip]
fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "" | "_" | "abstract" | "as" | "async" | "await" | "become" | "box" | "break" | "const"
            | "continue" | "crate" | "do" | "dyn" | "else" | "enum" | "extern" | "false" | "final"
            | "fn" | "for" | "gen" | "if" | "impl" | "in" | "let" | "loop" | "macro" | "match" | "mod"
            | "move" | "mut" | "override" | "priv" | "pub" | "ref" | "return" | "Self" | "self"
            | "static" | "struct" | "super" | "trait" | "true" | "try" | "type" | "typeof" | "unsafe"
            | "unsized" | "use" | "virtual" | "where" | "while" | "yield"
    )
}

/// `read_line` as `ReadLine`.
pub fn camel_case(name: &str) -> String {
    let words = name.trim_start_matches("r#").split('_').filter(|word| !word.is_empty());
    let mut camel = String::new();
    for word in words {
        let mut letters = word.chars();
        camel.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        camel.extend(letters);
    }
    camel
}

/// `ReadLine` as `read_line`. A constant or a type of the user's cannot have such a name without a warning.
pub fn snake_case(name: &str) -> String {
    let (mut snake, mut previous) = (String::new(), '_');
    for letter in name.chars() {
        snake.extend((letter.is_uppercase() && previous.is_lowercase()).then_some('_'));
        snake.extend(letter.to_lowercase());
        previous = letter;
    }
    snake
}

/// `name`, as if it were written at `span`.
pub fn respanned(name: &Ident, span: Span) -> Ident {
    let mut name = name.clone();
    name.set_span(span);
    name
}
