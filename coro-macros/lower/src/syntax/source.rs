//! The user's text, for doc comments and messages.

use proc_macro2::{Delimiter, Group, LineColumn, Span, TokenStream, TokenTree};

use super::tokens::is_punct;

const LONGEST_TEXT: usize = 72;

/// A piece of the function, on one line.
#[derive(Clone, Default)]
pub struct Source {
    pub line: usize,
    pub text: String,
}

impl Source {
    pub fn new(span: Span, tokens: TokenStream) -> Self {
        let mut text = text_of(tokens).replace(['\n', '\r'], " ");
        if let Some((cut, _)) = text.char_indices().nth(LONGEST_TEXT) {
            text.replace_range(cut.., "…");
        }
        Self { line: span.start().line, text }
    }
}

/// Makes rustc point at `at` for an error in generated `tokens`. They keep their hygiene.
pub fn locate(tokens: TokenStream, at: Span) -> TokenStream {
    let mut follows_bang = false;
    let relocate = |mut token: TokenTree| {
        let span = token.span().located_at(at);
        // A macro's arguments are not rebuilt. See `fragments.rs`.
        let is_arguments = std::mem::replace(&mut follows_bang, is_punct(&token, '!'));
        if let (TokenTree::Group(group), false) = (&token, is_arguments) {
            token = Group::new(group.delimiter(), locate(group.stream(), at)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(relocate).collect()
}

/// A span with our hygiene and edition, for code that a debugger should show at the line of `at`.
pub fn ours_at(at: Span) -> Span {
    Span::call_site().located_at(at)
}

/// Makes a path count as the user's own, so that a panic or a lint in its call names their line.
pub fn as_written(path: TokenStream, at: Span) -> TokenStream {
    let respan = |mut token: TokenTree| {
        token.set_span(at);
        token
    };
    path.into_iter().map(respan).collect()
}

/// The tokens on one line, spaced as they were written.
pub fn text_of(tokens: TokenStream) -> String {
    let mut writer = Writer { text: String::new(), end: None, after_tick: false };
    writer.tokens(tokens);
    writer.text
}

struct Writer {
    text: String,
    end: Option<LineColumn>,
    after_tick: bool,
}

impl Writer {
    fn tokens(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = &token else {
                self.word(&token.to_string(), token.span());
                continue;
            };
            let [open, close] = match group.delimiter() {
                Delimiter::Parenthesis => ["(", ")"],
                Delimiter::Bracket => ["[", "]"],
                Delimiter::Brace => ["{", "}"],
                Delimiter::None => {
                    self.tokens(group.stream());
                    continue;
                }
            };
            self.word(open, group.span_open());
            self.tokens(group.stream());
            // A formatter adds this comma when it breaks a list into lines.
            let is_broken = self.end.is_some_and(|end| end.line != group.span_close().start().line);
            if is_broken && self.text.ends_with(',') {
                self.text.pop();
            }
            self.word(close, group.span_close());
        }
    }

    fn word(&mut self, word: &str, span: Span) {
        let is_lifetime = std::mem::replace(&mut self.after_tick, word == "'");
        let hugs = is_lifetime
            || self.text.ends_with(['(', '['])
            || matches!(word, ")" | "]" | "," | ";" | "?" | "await");
        let is_chained = word == "." && self.end.is_some_and(|end| end.line != span.start().line);
        if self.end.is_some_and(|end| end != span.start()) && !hugs && !is_chained {
            self.text.push(' ');
        }
        self.text.push_str(word);
        self.end = Some(span.end());
    }
}
