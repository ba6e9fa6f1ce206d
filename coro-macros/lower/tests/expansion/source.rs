//! Finds the functions of a Rust file, and gives each as written or as expanded.

use std::fs;
use std::path::Path;

use coro_lower::{arguments_of, is_async_fn};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{ImplItemFn, Item, ItemFn, Type};

pub fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

pub const STOP: &str = "You may stop here";

/// The lines that a reader needs, and the comment that says so.
pub fn up_to_stop(expansion: &str) -> String {
    let last = expansion.lines().position(|line| line.contains(STOP)).expect("it has the comment");
    expansion.lines().take(last + 1).flat_map(|line| [line, "\n"]).collect()
}

/// A free function or a method.
pub struct Function(pub ItemFn);

impl Function {
    pub fn all(file: &syn::File) -> Vec<Self> {
        let mut functions = Functions(Vec::new());
        functions.visit_file(file);
        functions.0.into_iter().map(Self).collect()
    }

    /// The one function called `name` in the file, or without a name its one `#[async_fn]`.
    /// `Type::name` picks among methods.
    pub fn find(file: &str, name: Option<&str>) -> Result<Self, String> {
        let (owner, method) = name.and_then(|name| name.split_once("::")).unzip();
        let name = method.or(name);
        let mut file = syn::parse_file(file).map_err(|error| error.to_string())?;
        if let Some(owner) = owner {
            file.items.retain(|item| {
                matches!(item, Item::Impl(item) if matches!(&*item.self_ty, Type::Path(ty) if ty.path.segments[0].ident == owner))
            });
        }
        let mut functions = Self::all(&file);
        functions.retain(|Self(function)| match name {
            Some(name) => function.sig.ident == name,
            None => function.attrs.iter().any(is_async_fn),
        });
        let wanted = name.map_or("`#[async_fn]`".to_owned(), |name| format!("`fn {name}`"));
        <[Self; 1]>::try_from(functions)
            .map(|[function]| function)
            .map_err(|found| format!("expected one {wanted}, found {}", found.len()))
    }

    /// Its lines in `file`, attributes included, moved to the left margin.
    pub fn as_written(&self, file: &str) -> String {
        let (start, end) = (self.0.span().start(), self.0.span().end());
        let margin = " ".repeat(start.column);
        let lines = file.lines().take(end.line).skip(start.line - 1);
        lines.flat_map(|line| [line.strip_prefix(&margin).unwrap_or(line), "\n"]).collect()
    }

    /// What `#[async_fn]` makes of it, formatted as `cargo expand` would. Other macros stay calls.
    pub fn expanded(mut self) -> Result<String, String> {
        let position = self.0.attrs.iter().position(is_async_fn);
        let arguments =
            arguments_of(self.0.attrs.remove(position.ok_or("it has no `#[async_fn]`")?));
        let expansion = coro_lower::expand(arguments, self.0.into_token_stream());
        let expansion = syn::parse2(expansion).map_err(|error| error.to_string())?;
        Ok(prettyplease::unparse(&expansion))
    }
}

struct Functions(Vec<ItemFn>);

impl Visit<'_> for Functions {
    fn visit_item_fn(&mut self, function: &ItemFn) {
        self.0.push(function.clone());
        visit::visit_item_fn(self, function);
    }

    fn visit_impl_item_fn(&mut self, method: &ImplItemFn) {
        self.0.push(syn::parse_quote!(#method));
        visit::visit_impl_item_fn(self, method);
    }
}
