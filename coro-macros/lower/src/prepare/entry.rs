//! `main` and tests cannot return a future, so they run theirs with `block_on`. They have a scheduler
//! of their own, since the default one would drop its tasks among the thread-locals.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::Function;

/// `None` for an ordinary function.
pub fn as_entry_point(function: &Function, attribute: Span) -> Option<TokenStream> {
    let signature = &function.signature;
    let body = function.body.as_ref().filter(|_| signature.inputs.is_empty())?;
    let is_test =
        function.attrs.iter().any(|attr| attr.path().is_ident("test")) || follows_test(attribute);
    let is_main = signature.ident == "main" && signature.generics.params.is_empty();
    if !is_test && !is_main {
        return None;
    }
    let name = &signature.ident;
    let is_at_root = (!is_test).then(|| quote_spanned!(name.span()=> const _: () = ::coro_core::machine::check_main(::core::module_path!());));
    let statements = quote! {
        #[::coro_core::async_fn(future)]
        #signature #body
        #is_at_root
        ::coro_core::Scheduler::new().block_on(#name())
    };
    Some(function.with(syn::Signature { asyncness: None, ..signature.clone() }, statements))
}

/// rustc removes a `#[test]` that stands before our attribute, so we look for it in the file.
fn follows_test(attribute: Span) -> bool {
    let Some(file) = attribute.local_file().and_then(|path| std::fs::read_to_string(path).ok())
    else {
        return false;
    };
    let start = attribute.start();
    let mut lines: Vec<_> =
        file.trim_start_matches('\u{feff}').lines().take(start.line).map(str::to_owned).collect();
    if let Some(own) = lines.last_mut() {
        *own = own.chars().take(start.column).collect();
    }
    let code = lines
        .iter()
        .rev()
        .map(|line| line.trim())
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    let mut attributes = code
        .map(|line| line.split("//").next().unwrap_or(line).trim_end())
        .take_while(|line| line.starts_with("#[") && line.ends_with(']'));
    attributes.any(|line| line.contains("#[test]"))
}
