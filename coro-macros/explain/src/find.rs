//! Finds a file's functions and `async` blocks, wherever they are nested, and picks them by name.

use std::collections::{BTreeSet, HashMap, HashSet};

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Expr, Ident, Signature};

use crate::mistakes::{Body, mistakes_in};

/// A free function or a method, with a body. Or an `async` block or closure, which has a machine as they do.
pub struct Function {
    pub name: String,
    pub name_span: Span,
    /// What it is nested in, outermost first.
    owners: Vec<Owner>,
    /// The first of its spellings that no other function of the file has.
    path: String,
    /// `None` unless it is `async`, has `#[async_fn]` or waits by mistake.
    pub tokens: Option<TokenStream>,
    pub mistakes: Vec<syn::Error>,
    /// Set for a block or a closure: the locals that may be in scope around it.
    pub outer_locals: Option<Vec<Ident>>,
    /// The blocks and closures that are directly inside it.
    pub blocks: Vec<BlockLink>,
    /// For a block or a closure, the index of what it is directly inside.
    parent: Option<usize>,
}

#[derive(Clone)]
pub struct BlockLink {
    pub line: usize,
    pub path: String,
}

/// A module, a type, a trait or another function.
#[derive(Clone)]
struct Owner {
    name: String,
    /// A method of `impl Trait for Type` answers to both names.
    implements: Option<String>,
    /// Such as `<Type as Trait>`.
    qualified: String,
    /// Such as `<&Type<u8> as io::Trait<u8>>`.
    as_written: String,
}

impl Function {
    pub fn all_in(file: &syn::File) -> Vec<Self> {
        let mut finder = Finder::default();
        finder.visit_file(file);
        let mut counts = HashMap::<String, usize>::new();
        for function in &finder.found {
            for spelling in HashSet::from(function.spellings()) {
                *counts.entry(spelling).or_default() += 1;
            }
        }
        for function in &mut finder.found {
            let [shorter @ .., by_column] = function.spellings();
            function.path = shorter.into_iter().find(|it| counts[it] == 1).unwrap_or(by_column);
        }
        for index in 0..finder.found.len() {
            let Function { name_span, parent, path, .. } = &finder.found[index];
            let link = BlockLink { line: name_span.start().line, path: path.clone() };
            if let Some(parent) = *parent {
                finder.found[parent].blocks.push(link);
            }
        }
        finder.found
    }

    /// Which of `all` answer to `wanted`, or are blocks inside one that does. With `None`, all do.
    pub fn answering<'a>(all: &'a [Self], wanted: Option<&str>) -> impl Iterator<Item = &'a Self> {
        all.iter().filter(move |function| {
            let mut outwards = std::iter::successors(Some(*function), |it| Some(&all[it.parent?]));
            wanted.is_none_or(|wanted| outwards.any(|it| it.answers_to(wanted)))
        })
    }

    /// Such as `module::Type::name`, or more where that would fit two functions.
    pub fn path(&self) -> String {
        self.path.clone()
    }

    /// Ways to write its path, each more exact than the last.
    fn spellings(&self) -> [String; 5] {
        let spell = |owner: fn(&Owner) -> &str| {
            Vec::from_iter(self.owners.iter().map(owner).chain([self.name.as_str()])).join("::")
        };
        let (plain, at) = (spell(|owner| &owner.name), self.name_span.start());
        [
            plain.clone(),
            spell(|owner| &owner.qualified),
            spell(|owner| &owner.as_written),
            format!("{plain}@{}", at.line),
            format!("{plain}@{}:{}", at.line, at.column + 1),
        ]
    }

    /// `wanted` is the end of its path in any spelling, or after `crate::` the whole of it.
    pub fn answers_to(&self, wanted: &str) -> bool {
        let ending = format!("::{}", wanted.replace(' ', ""));
        let fits = |path: &String| format!("::crate::{}", path.replace(' ', "")).ends_with(&ending);
        self.answers_by_names(wanted) || self.spellings().iter().any(fits)
    }

    fn answers_by_names(&self, wanted: &str) -> bool {
        let whole = wanted.strip_prefix("crate::");
        let mut parts = whole.unwrap_or(wanted).rsplit("::").map(|p| p.trim_start_matches("r#"));
        let mut owners = self.owners.iter().rev();
        parts.next() == Some(&self.name)
            && parts.all(|part| owners.next().is_some_and(|owner| owner.answers_to(part)))
            && (whole.is_none() || owners.next().is_none())
    }
}

impl Owner {
    fn named(name: &Ident) -> Self {
        let name = name.unraw().to_string();
        Self { qualified: name.clone(), as_written: name.clone(), name, implements: None }
    }

    fn of_impl(item: &syn::ItemImpl) -> Self {
        let qualify = |ty: &str, implements: Option<String>| match implements {
            Some(implements) => format!("<{ty} as {implements}>"),
            None => format!("<{ty}>"),
        };
        let (name, path) = (type_name(&item.self_ty), item.trait_.as_ref().map(|(path, _)| path));
        Self {
            qualified: qualify(&name, path.map(last_name)),
            as_written: qualify(&compact(&item.self_ty), path.map(compact)),
            implements: path.map(last_name),
            name,
        }
    }

    fn answers_to(&self, wanted: &str) -> bool {
        self.name == wanted || self.implements.as_deref() == Some(wanted)
    }
}

#[derive(Default)]
struct Finder {
    owners: Vec<Owner>,
    found: Vec<Function>,
    /// Our attribute on the innermost `impl`, trait or module that has one.
    inherited: Option<Attribute>,
    /// The index of the function or the block around the current code.
    current: Option<usize>,
    /// The names that the current function has bound, in the scopes that are open.
    locals: Vec<Ident>,
}

impl Finder {
    fn function(
        &mut self,
        attributes: &[Attribute],
        signature: &Signature,
        body: &Block,
        item: &dyn ToTokens,
    ) {
        let has_attribute = attributes.iter().any(coro_lower::is_async_fn);
        let inherited = self.inherited.as_ref().filter(|_| !has_attribute);
        let is_async = has_attribute || signature.asyncness.is_some();
        let kind = if is_async { Body::Async } else { Body::PlainFunction };
        let mistakes = mistakes_in(kind, &as_expr(body));
        let tokens = (is_async || !mistakes.is_empty()).then(|| quote!(#inherited #item));
        let function = self.named(signature.ident.unraw().to_string(), signature.ident.span());
        let outer = std::mem::take(&mut self.locals);
        self.inside(Owner::named(&signature.ident), |this| {
            this.add(Function { tokens, mistakes, ..function }, |this| {
                this.visit_signature(signature);
                this.visit_block(body);
            });
        });
        self.locals = outer;
    }

    fn block(&mut self, kind: &str, start: Span, body: &Expr, whole: &Expr) {
        let block = Function {
            tokens: Some(whole.to_token_stream()),
            mistakes: mistakes_in(Body::Async, body),
            outer_locals: Some(Vec::from_iter(BTreeSet::from_iter(self.locals.iter().cloned()))),
            parent: self.current,
            ..self.named(format!("{{async {kind}}}"), start)
        };
        self.add(block, |this| visit::visit_expr(this, whole));
    }

    fn named(&self, name: String, name_span: Span) -> Function {
        let (path, tokens, mistakes, outer_locals, blocks, parent) = Default::default();
        let owners = self.owners.clone();
        Function { name, name_span, owners, path, tokens, mistakes, outer_locals, blocks, parent }
    }

    fn add(&mut self, function: Function, visit: impl FnOnce(&mut Self)) {
        let outer = self.current.replace(self.found.len());
        self.found.push(function);
        visit(self);
        self.current = outer;
    }

    /// A macro's arguments may be anything, so this looks only for the words that start a block.
    fn find_blocks_in(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for (index, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            let is_word = |back: usize, word: &str| {
                index
                    .checked_sub(back)
                    .is_some_and(|at| matches!(&tokens[at], TokenTree::Ident(it) if it == word))
            };
            let head = 1 + usize::from(is_word(1, "move"));
            let block = (group.delimiter() == Delimiter::Brace && is_word(head, "async"))
                .then(|| TokenStream::from_iter(tokens[index - head..=index].iter().cloned()))
                .filter(|block| coro_lower::check_depth(block.clone()).is_ok());
            match block.map(syn::parse2::<Expr>) {
                Some(Ok(block)) => self.visit_expr(&block),
                _ => self.find_blocks_in(group.stream()),
            }
        }
    }

    fn container(&mut self, owner: Owner, attributes: &[Attribute], visit: impl FnOnce(&mut Self)) {
        let outer = self.inherited.clone();
        self.inherited =
            attributes.iter().find(|it| coro_lower::is_async_fn(it)).or(outer.as_ref()).cloned();
        self.inside(owner, visit);
        self.inherited = outer;
    }

    fn inside(&mut self, owner: Owner, visit: impl FnOnce(&mut Self)) {
        self.owners.push(owner);
        visit(self);
        self.owners.pop();
    }
}

impl Visit<'_> for Finder {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.container(Owner::named(&item.ident), &item.attrs, |this| {
            visit::visit_item_mod(this, item)
        });
    }

    fn visit_item_trait(&mut self, item: &syn::ItemTrait) {
        self.container(Owner::named(&item.ident), &item.attrs, |this| {
            visit::visit_item_trait(this, item)
        });
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        self.container(Owner::of_impl(item), &item.attrs, |this| {
            visit::visit_item_impl(this, item)
        });
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.function(&item.attrs, &item.sig, &item.block, item);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.function(&item.attrs, &item.sig, &item.block, item);
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        item.default.iter().for_each(|body| self.function(&item.attrs, &item.sig, body, item));
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let outer = self.locals.len();
        match expr {
            Expr::Async(block) => {
                self.block("block", block.async_token.span, &as_expr(&block.block), expr)
            }
            Expr::Closure(syn::ExprClosure { asyncness: Some(word), body, .. }) => {
                self.block("closure", word.span, body, expr)
            }
            _ => visit::visit_expr(self, expr),
        }
        // What `if let` binds is in scope in the rest of its `if`.
        if !matches!(expr, Expr::Binary(_) | Expr::Let(_)) {
            self.locals.truncate(outer);
        }
    }

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.visit_pat(&local.pat);
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        let is_constant = binding.ident.to_string().starts_with(char::is_uppercase);
        self.locals.extend((!is_constant).then(|| binding.ident.clone()));
        visit::visit_pat_ident(self, binding);
    }

    fn visit_receiver(&mut self, receiver: &syn::Receiver) {
        self.locals.push(Ident::new("self", receiver.self_token.span));
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if call.path.is_ident("macro_rules") || last_name(&call.path).contains("quote") {
            return;
        }
        // As expressions, the arguments also show which locals they bind around a block.
        let arguments = coro_lower::check_depth(call.tokens.clone()).and_then(|()| {
            call.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated)
        });
        match arguments {
            Ok(arguments) => arguments.iter().for_each(|argument| self.visit_expr(argument)),
            Err(_) => self.find_blocks_in(call.tokens.clone()),
        }
    }
}

fn as_expr(block: &Block) -> Expr {
    Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block: block.clone() })
}

fn type_name(ty: &syn::Type) -> String {
    match ty {
        syn::Type::Path(ty) => last_name(&ty.path),
        syn::Type::Reference(reference) => type_name(&reference.elem),
        other => other.to_token_stream().to_string(),
    }
}

/// With spaces only between words and after commas.
fn compact(code: &impl ToTokens) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut text = String::new();
    for part in code.to_token_stream().to_string().split_whitespace() {
        if text.ends_with([',', ';']) || text.ends_with(is_in_word) && part.starts_with(is_in_word)
        {
            text.push(' ');
        }
        text += part;
    }
    text
}

fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.unraw().to_string()).unwrap_or_default()
}
