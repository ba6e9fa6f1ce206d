//! Attributes such as `#[tokio::main]` and `#[async_trait]`, which put the body of an `async fn` into a native
//! `async` block. They go first, and the machine then takes the place of that block:
//!
//! ```text
//! fn main() {                                  fn main() {
//!     let body = async { serve().await };  →       let body = { machine };
//!     runtime.block_on(body)                       runtime.block_on(body)
//! }                                            }
//! ```

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ReturnType, Type, parse_quote};

use super::Function;
use crate::ir::{self, Search};
use crate::syntax::tokens::{count_word, is_punct, is_word, last_name};

/// Gives the function to an attribute such as `#[tokio::main]` that stands below ours, and then to us again.
pub fn hand_over_to_runtime(function: &Function, arguments: &TokenStream) -> Option<TokenStream> {
    let is_of_runtime = |path: &syn::Path| {
        path.segments.len() > 1
            && ["main", "test"].contains(&&*last_name(path))
            && count_word(path.to_token_stream(), "prelude") == 0
    };
    let position = function.attrs.iter().position(|attr| is_of_runtime(attr.path()))?;
    Some(function.below_attribute(position, arguments))
}

/// Whether these are the tokens of a method that `#[async_trait]` has rewritten.
pub fn has_async_trait_lifetime(tokens: &[TokenTree]) -> bool {
    tokens.windows(2).any(|pair| is_punct(&pair[0], '\'') && is_word(&pair[1], "async_trait"))
}

/// What another attribute has written around the user's body.
pub struct Wrapped {
    around: Block,
    is_of_async_trait: bool,
    /// What the function returns in the place of a future.
    pub returned: TokenStream,
}

impl Wrapped {
    /// Leaves `function` with the block's body and its output. `None` if no attribute has wrapped it.
    ///
    /// # Errors
    ///
    /// If we do not know what the block captures, since the body would stay native.
    pub fn take(function: &mut Function) -> syn::Result<Option<Self>> {
        let (signature, Some(around)) = (&function.signature, &function.body) else {
            return Ok(None);
        };
        let is_of_async_trait = function.is_of_async_trait();
        let blocks = blocks_of_attributes(around, is_of_async_trait);
        let output = match &signature.output {
            ReturnType::Type(_, ty) => (**ty).clone(),
            ReturnType::Default => parse_quote!(()),
        };
        // The block of `#[async_trait]` binds each parameter again, as an `async fn` does.
        let awaited = match is_of_async_trait {
            true => output_in(&output),
            false if !is_written(signature.fn_token.span, "fn") => return Ok(None),
            false => (signature.asyncness.is_none() && signature.inputs.is_empty())
                .then(|| output.clone()),
        };
        let (Some(awaited), [block]) = (awaited, &blocks[..]) else {
            let message = "another attribute has put this body into a native `async` block; move the body to an \
                           `#[async_fn]` function of its own, and await that here";
            let has_await =
                |block: &&syn::ExprAsync| count_word(block.to_token_stream(), "await") > 0;
            let is_native = is_of_async_trait
                || blocks.iter().any(has_await)
                || (signature.asyncness.is_none() && !blocks.is_empty());
            return if is_native {
                Err(syn::Error::new(signature.ident.span(), message))
            } else {
                Ok(None)
            };
        };
        let wrapped = Self {
            around: around.clone(),
            is_of_async_trait,
            returned: output.into_token_stream(),
        };
        function.body = Some(block.block.clone());
        function.signature.output = parse_quote!(-> #awaited);
        Ok(Some(wrapped))
    }

    /// The statements of the function.
    pub fn around(mut self, machine: TokenStream) -> TokenStream {
        struct Replacer {
            machine: TokenStream,
            is_of_async_trait: bool,
        }
        impl VisitMut for Replacer {
            fn visit_expr_mut(&mut self, expr: &mut Expr) {
                match expr {
                    Expr::Async(block) if self.is_of_async_trait || is_of_attribute(block) => {
                        *expr = Expr::Verbatim(self.machine.clone())
                    }
                    _ => visit_mut::visit_expr_mut(self, expr),
                }
            }
        }
        Replacer { machine: quote!({ #machine }), is_of_async_trait: self.is_of_async_trait }
            .visit_block_mut(&mut self.around);
        self.around.stmts.iter().map(ToTokens::to_token_stream).collect()
    }
}

/// The outermost `async` blocks that the user did not write. `#[async_trait]` reuses the user's keyword.
fn blocks_of_attributes(body: &Block, is_of_async_trait: bool) -> Vec<&syn::ExprAsync> {
    let mut blocks = Vec::new();
    ir::search(
        |finder| finder.visit_block(body),
        |expr| match expr {
            Expr::Async(block) if is_of_async_trait || is_of_attribute(block) => {
                blocks.push(block);
                Search::Skip
            }
            _ => Search::Descend,
        },
    );
    blocks
}

fn is_of_attribute(block: &syn::ExprAsync) -> bool {
    !is_written(block.async_token.span, "async")
}

/// A procedural macro gives its tokens the place of other text.
fn is_written(span: Span, text: &str) -> bool {
    span.source_text().is_some_and(|written| written == text)
}

/// The `T` of `Pin<Box<dyn Future<Output = T>>>`.
fn output_in(boxed: &Type) -> Option<Type> {
    struct Finder(Option<Type>);
    impl Visit<'_> for Finder {
        fn visit_assoc_type(&mut self, binding: &syn::AssocType) {
            self.0.get_or_insert_with(|| binding.ty.clone());
        }
    }
    let mut finder = Finder(None);
    visit::visit_type(&mut finder, boxed);
    finder.0
}
