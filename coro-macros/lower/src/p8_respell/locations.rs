//! Gives each token of a step a line of the user's, for a debugger to show.
//!
//! A token that we make is located at the attribute, unless it was given a better place. Stepping through
//! the function would then keep jumping there. So it takes the location of the code beside it:
//!
//! ```text
//! if let Some(word) = iter.next() { .. }      `if let Some(` and the braces go to the line of `word`
//! ```
//!
//! That is not enough for a token with `Span::mixed_site()`. rustc's debug information puts it at the
//! attribute wherever it is located, since its hygiene is not that of the step's closure.

use proc_macro2::{Delimiter, Group, LineColumn, Span, TokenStream, TokenTree};

use crate::syntax::tokens::is_punct;

/// Only locations change: each token keeps its hygiene and its edition. `head` is for code that has
/// nothing beside it.
pub fn locate_for_debugger(step: TokenStream, head: Span) -> TokenStream {
    let attribute = Span::call_site();
    // Outside a macro there is no attribute.
    if attribute.start() == attribute.end() {
        return step;
    }
    Locator { attribute: attribute.start() }.list(step, head)
}

struct Locator {
    attribute: LineColumn,
}

impl Locator {
    fn list(&self, tokens: TokenStream, mut near: Span) -> TokenStream {
        let mut tokens = Vec::from_iter(tokens);
        for statement in tokens.split_inclusive_mut(|it| is_punct(it, ';') || is_block(it)) {
            near = statement.iter().find_map(|token| self.first_location(token)).unwrap_or(near);
            let mut follows_bang = false;
            for token in statement {
                let mut span = token.span();
                if span.start() == self.attribute {
                    span = span.located_at(near);
                } else {
                    near = span;
                }
                // A macro must get the same arguments as in the twins. See `syntax/fragments.rs`.
                if let (TokenTree::Group(group), false) = (&mut *token, follows_bang) {
                    *group = Group::new(group.delimiter(), self.list(group.stream(), near));
                }
                follows_bang =
                    is_punct(token, '!') || (follows_bang && matches!(token, TokenTree::Ident(_)));
                token.set_span(span);
            }
        }
        tokens.into_iter().collect()
    }

    fn first_location(&self, token: &TokenTree) -> Option<Span> {
        match token {
            _ if token.span().start() != self.attribute => Some(token.span()),
            TokenTree::Group(group) => {
                group.stream().into_iter().find_map(|inner| self.first_location(&inner))
            }
            _ => None,
        }
    }
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}
