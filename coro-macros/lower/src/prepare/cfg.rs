//! A macro sees `#[cfg]` before rustc has applied it, and cannot tell whether it holds. So we hand
//! back the function twice, once for each answer, and rustc calls us again on the one it keeps.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Meta, Token};

use super::Function;
use crate::compose::{Composition, Select};
use crate::syntax::tokens::{find_macro, is_punct, last_name, regroup};

/// `None` if the parameters and the body have no `#[cfg]`.
pub fn split_on_cfg(function: &Function, arguments: &TokenStream) -> Option<TokenStream> {
    let function = &without_cfg_in_cfg_attr(function.clone());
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
    *function = without_cfg_in_cfg_attr(function.clone());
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

/// `#[cfg_attr(a, cfg(b))]` is `#[cfg(any(not(a), b))]`.
fn without_cfg_in_cfg_attr(mut function: Function) -> Function {
    struct Rewriter;
    impl VisitMut for Rewriter {
        fn visit_attribute_mut(&mut self, attribute: &mut Attribute) {
            let parts = attribute.path().is_ident("cfg_attr").then(|| {
                attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            });
            if let Some(Ok(parts)) = parts
                && let [condition, Meta::List(cfg)] = Vec::from_iter(&parts)[..]
                && let Ok(predicate) = cfg.parse_args::<Meta>()
                && cfg.path.is_ident("cfg")
            {
                attribute.meta = syn::parse_quote!(cfg(any(not(#condition), #predicate)));
            }
        }

        fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    }
    function.body.iter_mut().for_each(|body| Rewriter.visit_block_mut(body));
    function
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

    fn visit_macro(&mut self, call: &syn::Macro) {
        edit_selects(&last_name(&call.path), call.tokens.clone(), &mut |select| {
            for branch in &select.branches {
                branch.cfgs.iter().for_each(|cfg| self.visit_attribute(cfg));
                self.visit_pat(&branch.pattern);
                let expressions = [&branch.future, &branch.handler].into_iter();
                expressions.chain(&branch.condition).for_each(|expr| self.visit_expr(expr));
            }
            select.otherwise.iter().for_each(|expr| self.visit_expr(expr));
        });
    }
}

/// Offers `edit` the input of the macro `name` if that is `select!`, or else each `select!` in it.
fn edit_selects(name: &str, input: TokenStream, edit: &mut dyn FnMut(&mut Select)) -> TokenStream {
    if Composition::named(name) == Some(Composition::Select)
        && let Ok(mut select) = syn::parse2::<Select>(input.clone())
    {
        let before = select.to_token_stream().to_string();
        edit(&mut select);
        // The docs of the states quote the call, so it stays as written where it can.
        let after = select.to_token_stream();
        return if after.to_string() == before { input } else { after };
    }
    if find_macro(input.clone(), &["select"]).is_none() {
        return input;
    }
    let tokens = Vec::from_iter(input);
    let edited = tokens.iter().enumerate().map(|(index, token)| {
        let TokenTree::Group(group) = token else { return token.clone() };
        let name = match &tokens[..index] {
            [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => name.to_string(),
            _ => String::new(),
        };
        regroup(group, edit_selects(&name, group.stream(), edit))
    });
    edited.collect()
}

/// The attributes that apply to a whole node: those before it, and a `#![..]` in its own braces.
fn attributes_of(node: TokenStream) -> Vec<Attribute> {
    let leading = |input: ParseStream<'_>| {
        let outer = input.call(Attribute::parse_outer)?;
        let inner = match input.fork().parse() {
            Ok(
                Expr::Async(syn::ExprAsync { attrs, .. })
                | Expr::Block(syn::ExprBlock { attrs, .. })
                | Expr::Const(syn::ExprConst { attrs, .. })
                | Expr::ForLoop(syn::ExprForLoop { attrs, .. })
                | Expr::Loop(syn::ExprLoop { attrs, .. })
                | Expr::Match(syn::ExprMatch { attrs, .. })
                | Expr::Unsafe(syn::ExprUnsafe { attrs, .. })
                | Expr::While(syn::ExprWhile { attrs, .. }),
            ) => attrs,
            _ => Vec::new(),
        };
        input.parse::<TokenStream>().map(|_| [outer, inner].concat())
    };
    leading.parse2(node).unwrap_or_default()
}

struct Applier {
    text: String,
    holds: bool,
}

impl Applier {
    fn keeps(&self, node: &impl ToTokens) -> bool {
        let is_ours = |attr: &Attribute| attr.to_token_stream().to_string() == self.text;
        self.holds || !attributes_of(node.to_token_stream()).iter().any(is_ours)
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

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        call.tokens = edit_selects(&last_name(&call.path), call.tokens.clone(), &mut |select| {
            select.branches.retain(|branch| {
                let cfgs = &branch.cfgs;
                self.keeps(&quote!(#(#cfgs)*))
            });
            for branch in &mut select.branches {
                self.visit_attributes_mut(&mut branch.cfgs);
                self.visit_pat_mut(&mut branch.pattern);
                let expressions = [&mut branch.future, &mut branch.handler].into_iter();
                expressions.chain(&mut branch.condition).for_each(|expr| self.visit_expr_mut(expr));
            }
            select.otherwise.iter_mut().for_each(|expr| self.visit_expr_mut(expr));
        });
    }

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

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Match(branch) => branch.arms.retain(|arm| self.keeps(arm)),
            Expr::Struct(literal) => self.filter(&mut literal.fields),
            Expr::Closure(closure) => self.filter(&mut closure.inputs),
            Expr::Array(syn::ExprArray { elems: list, .. })
            | Expr::Tuple(syn::ExprTuple { elems: list, .. })
            | Expr::Call(syn::ExprCall { args: list, .. })
            | Expr::MethodCall(syn::ExprMethodCall { args: list, .. }) => self.filter(list),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}
