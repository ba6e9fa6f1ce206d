//! A macro sees `#[cfg]` before rustc has applied it, and cannot tell whether it holds. So we hand
//! back the function twice, once for each answer, and rustc calls us again on the one it keeps.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Token};

use super::Function;

/// `None` if the parameters and the body have no `#[cfg]`.
pub fn split_on_cfg(function: &Function, arguments: &TokenStream) -> Option<TokenStream> {
    let attribute = first_cfg(function)?;
    let predicate = &attribute.meta.require_list().ok()?.tokens;
    let [with, without] = [true, false].map(|holds| {
        let mut applied = function.clone();
        apply(&attribute, holds, &mut applied);
        quote!(#[::coro_core::async_fn(#arguments)] #applied)
    });
    Some(quote!(#[cfg(#predicate)] #with #[cfg(not(#predicate))] #without))
}

/// With no rustc to ask, takes every `#[cfg]` to hold but for a `not`. Says what it assumed.
pub fn assume_cfg(function: &mut Function) -> Vec<String> {
    let mut notes = Vec::new();
    while let Some(attribute) = first_cfg(function) {
        let text = crate::syntax::source::text_of(attribute.to_token_stream());
        let holds =
            !attribute.parse_args::<syn::Meta>().is_ok_and(|meta| meta.path().is_ident("not"));
        let note = format!("`{text}` is taken {}.", if holds { "to hold" } else { "not to hold" });
        if notes.contains(&note) {
            break;
        }
        notes.push(note);
        apply(&attribute, holds, function);
    }
    notes
}

fn first_cfg(function: &Function) -> Option<Attribute> {
    let mut finder = Finder(None);
    finder.visit_signature(&function.signature);
    function.body.iter().for_each(|body| finder.visit_block(body));
    finder.0
}

fn apply(attribute: &Attribute, holds: bool, function: &mut Function) {
    let mut applier = Applier { text: attribute.to_token_stream().to_string(), holds };
    applier.visit_signature_mut(&mut function.signature);
    function.body.iter_mut().for_each(|body| applier.visit_block_mut(body));
}

struct Finder(Option<Attribute>);

impl Visit<'_> for Finder {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        if self.0.is_none() && attribute.path().is_ident("cfg") {
            self.0 = Some(attribute.clone());
        }
        visit::visit_attribute(self, attribute);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

struct Applier {
    text: String,
    holds: bool,
}

impl Applier {
    fn keeps(&self, node: &impl ToTokens) -> bool {
        let leading = |input: syn::parse::ParseStream<'_>| {
            let attrs = input.call(Attribute::parse_outer)?;
            input.parse::<TokenStream>().map(|_| attrs)
        };
        let attrs =
            || syn::parse::Parser::parse2(leading, node.to_token_stream()).unwrap_or_default();
        self.holds || !attrs().iter().any(|attr| attr.to_token_stream().to_string() == self.text)
    }

    fn filter<T: ToTokens>(&self, list: &mut Punctuated<T, Token![,]>) {
        *list = std::mem::take(list).into_pairs().filter(|pair| self.keeps(pair.value())).collect();
    }
}

impl VisitMut for Applier {
    fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
        attrs.retain(|attr| attr.to_token_stream().to_string() != self.text);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.filter(&mut signature.inputs);
        self.filter(&mut signature.generics.params);
        visit_mut::visit_signature_mut(self, signature);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain(|stmt| self.keeps(stmt));
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_pat_struct_mut(&mut self, pattern: &mut syn::PatStruct) {
        self.filter(&mut pattern.fields);
        visit_mut::visit_pat_struct_mut(self, pattern);
    }

    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        match expr {
            syn::Expr::Match(branch) => branch.arms.retain(|arm| self.keeps(arm)),
            syn::Expr::Struct(literal) => self.filter(&mut literal.fields),
            syn::Expr::Closure(closure) => self.filter(&mut closure.inputs),
            syn::Expr::Array(syn::ExprArray { elems: list, .. })
            | syn::Expr::Tuple(syn::ExprTuple { elems: list, .. })
            | syn::Expr::Call(syn::ExprCall { args: list, .. })
            | syn::Expr::MethodCall(syn::ExprMethodCall { args: list, .. }) => self.filter(list),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}
