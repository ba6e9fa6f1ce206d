//! Picks names that cannot collide with the user's.
//!
//! Hygiene protects neither type names nor a printed expansion, so names differ as text too.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::Ident;
use syn::ext::IdentExt;

pub struct Names {
    /// Every word in the function.
    written: BTreeSet<String>,
    generated: BTreeSet<String>,
    /// The last number given to each hint.
    numbers: BTreeMap<String, usize>,
    imports: RefCell<BTreeSet<&'static str>>,
}

impl Names {
    pub fn avoiding(function: TokenStream) -> Self {
        let mut written = BTreeSet::new();
        for_each_token(function, &mut |token| match token {
            TokenTree::Ident(ident) => drop(written.insert(ident.unraw().to_string())),
            TokenTree::Literal(literal) => written.extend(crate::resolve::captured_names(literal)),
            _ => {}
        });
        Self {
            written,
            generated: BTreeSet::new(),
            numbers: BTreeMap::new(),
            imports: RefCell::default(),
        }
    }

    /// `hint`, or `hint` with a number.
    pub fn fresh(&mut self, hint: &str) -> Ident {
        let separator = if hint.starts_with(char::is_uppercase) { "" } else { "_" };
        let number = self.numbers.entry(hint.to_owned()).or_insert(1);
        let mut name = hint.to_owned();
        while self.written.contains(&name) || !self.generated.insert(name.clone()) {
            *number += 1;
            name = format!("{hint}{separator}{number}");
        }
        Ident::new(&name, Span::mixed_site())
    }

    /// An item of `coro_core::machine`: imported, unless the user has a use for its name.
    pub fn runtime(&self, item: &'static str) -> TokenStream {
        let ident = Ident::new(item, Span::call_site());
        if self.written.contains(item) {
            return quote!(::coro_core::machine::#ident);
        }
        self.imports.borrow_mut().insert(item);
        quote!(#ident)
    }

    /// Brings the methods of a trait of `coro_core::machine` into scope.
    pub fn import_trait(&self, item: &'static str) {
        self.imports.borrow_mut().insert(item);
    }

    /// The `use` for everything that [`Names::runtime`] was asked for.
    pub fn imports(&self) -> TokenStream {
        let imports = self.imports.borrow();
        let items = imports.iter().map(|&item| {
            let ident = Ident::new(item, Span::call_site());
            if self.written.contains(item) { quote!(#ident as _) } else { quote!(#ident) }
        });
        quote!(use ::coro_core::machine::{#(#items),*};)
    }
}

/// Visits every token that is not a group.
pub fn for_each_token(tokens: TokenStream, visit: &mut dyn FnMut(&TokenTree)) {
    for token in tokens {
        match &token {
            TokenTree::Group(group) => for_each_token(group.stream(), visit),
            _ => visit(&token),
        }
    }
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

/// Whether the name is written as types, variants and constants are.
pub fn is_capitalised(ident: &Ident) -> bool {
    ident.unraw().to_string().starts_with(char::is_uppercase)
}

/// Whether two names are the same, in hygiene too.
pub fn is_same_name(one: &Ident, other: &Ident) -> bool {
    one.unraw() == other.unraw() && hygiene(one.span()) == hygiene(other.span())
}

/// Stable Rust shows a span's syntax context only in its `Debug` form, as in `#4 bytes(10..11)`.
fn hygiene(span: Span) -> Option<String> {
    let debug = format!("{span:?}");
    Some(debug.strip_prefix('#')?.split_once(' ')?.0.to_owned())
}
