//! Finds the user's text for code that the passes have rewritten.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;

use crate::ir::{Context, LocalId, Node, StandardMacro, UnknownMacro};

/// The first token and the last.
pub type Extent = [Span; 2];

/// What a branch asks.
pub struct Question {
    /// With its code in backticks.
    pub text: String,
    pub line: usize,
}

pub struct Written<'a> {
    cx: &'a Context,
    /// Any token of the function.
    anchor: Span,
    /// The source that each generated local has its value from.
    pub values: BTreeMap<LocalId, Extent>,
}

impl<'a> Written<'a> {
    pub fn new(anchor: Span, cx: &'a Context) -> Self {
        Self { cx, anchor, values: BTreeMap::new() }
    }

    /// A token that a pass has made up has no text, or that of a string that it has parsed. Or it has that
    /// of a whole block, whose edition it carries.
    pub fn is_users(&self, token: Span) -> bool {
        self.anchor.join(token).is_some()
            && token
                .source_text()
                .is_some_and(|text| !text.is_empty() && !text.starts_with(['{', '}']))
    }

    /// `None` if a pass has made all of it up.
    pub fn extent(&self, code: &impl ToTokens) -> Option<Extent> {
        let mut spans = Vec::new();
        self.find_spans(code.to_token_stream(), &mut spans);
        spans.retain(|span| self.is_users(*span));
        Some([*spans.iter().min_by_key(|it| it.start())?, *spans.iter().max_by_key(|it| it.end())?])
    }

    pub fn quoted(&self, code: &impl ToTokens) -> Question {
        let whole = self.extent(code).and_then(|[first, last]| first.join(last));
        let text = whole.and_then(|whole| whole.source_text()).unwrap_or_default();
        Question {
            text: format!("`{}`", text.replace('`', "'")),
            line: whole.map_or(0, |whole| whole.start().line),
        }
    }

    fn find_spans(&self, tokens: TokenStream, spans: &mut Vec<Span>) {
        // This check is located at the patterns, which may lie far from its operand.
        let is_check =
            |token: &TokenTree| matches!(token, TokenTree::Ident(it) if it == "destructured");
        if let Some(TokenTree::Group(operand)) =
            tokens.clone().into_iter().skip_while(|it| !is_check(it)).nth(1)
        {
            return self.find_spans(operand.stream(), spans);
        }
        for token in tokens {
            spans.push(token.span());
            match token {
                TokenTree::Group(group) => self.find_spans(group.stream(), spans),
                TokenTree::Ident(marker) => match self.cx.node(&marker) {
                    Some(Node::Local(it)) => {
                        spans.extend(self.values.get(&it.local).into_iter().flatten())
                    }
                    Some(
                        Node::Standard(StandardMacro { call, .. })
                        | Node::Unknown(UnknownMacro { call, .. }),
                    ) => {
                        spans.push(call.delimiter.span().close());
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
}
