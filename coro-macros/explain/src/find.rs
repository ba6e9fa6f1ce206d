//! Finds a file's functions, wherever they are nested, and picks them by name.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, Signature};

/// A free function or a method, with a body.
pub struct Function {
    pub name: String,
    pub name_span: Span,
    /// What it is nested in, outermost first.
    owners: Vec<Owner>,
    /// The first of its spellings that no other function of the file has.
    path: String,
    /// `None` unless it is `async` or has `#[async_fn]`.
    pub tokens: Option<TokenStream>,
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
        finder.found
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
}

impl Finder {
    fn add(&mut self, attributes: &[Attribute], signature: &Signature, item: &dyn ToTokens) {
        let has_attribute = attributes.iter().any(coro_lower::is_async_fn);
        let inherited = self.inherited.as_ref().filter(|_| !has_attribute);
        self.found.push(Function {
            name: signature.ident.unraw().to_string(),
            name_span: signature.ident.span(),
            owners: self.owners.clone(),
            path: String::new(),
            tokens: (has_attribute || signature.asyncness.is_some())
                .then(|| quote!(#inherited #item)),
        });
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
        self.add(&item.attrs, &item.sig, item);
        self.inside(Owner::named(&item.sig.ident), |this| visit::visit_item_fn(this, item));
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.add(&item.attrs, &item.sig, item);
        self.inside(Owner::named(&item.sig.ident), |this| visit::visit_impl_item_fn(this, item));
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        if item.default.is_some() {
            self.add(&item.attrs, &item.sig, item);
        }
        self.inside(Owner::named(&item.sig.ident), |this| visit::visit_trait_item_fn(this, item));
    }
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
