//! Finds the place of a syntax error where the parser reports another.

use std::ops::Range;

use rustc_lexer::{LiteralKind, TokenKind};

pub struct SyntaxError {
    pub bytes: Range<usize>,
    pub message: String,
}

struct Token<'a> {
    kind: TokenKind,
    text: &'a str,
    start: usize,
    /// That of the line on which it starts.
    indent: usize,
    starts_line: bool,
}

impl Token<'_> {
    fn error(&self, message: String) -> SyntaxError {
        let first = self.text.chars().next().map_or(0, char::len_utf8);
        SyntaxError { bytes: self.start..self.start + first, message }
    }
}

/// Without the white space.
fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut end, mut indent, mut starts_line) = (0, 0, true);
    rustc_lexer::tokenize(source).filter_map(move |token| {
        let (start, text) = (end, &source[end..end + token.len]);
        end += token.len;
        if token.kind != TokenKind::Whitespace {
            let starts_line = std::mem::take(&mut starts_line);
            return Some(Token { kind: token.kind, text, start, indent, starts_line });
        }
        if starts_line || text.contains('\n') {
            (indent, starts_line) = (text.rsplit('\n').next().map_or(0, str::len), true);
        }
        None
    })
}

fn closer_of(opener: &str) -> Option<&'static str> {
    [("(", ")"), ("[", "]"), ("{", "}")]
        .into_iter()
        .find(|pair| pair.0 == opener)
        .map(|pair| pair.1)
}

/// The bracket, quote or comment that is left open, or the bracket that closes nothing.
///
/// If an inner `{` is left open, each later `}` closes the wrong one, and it is the outermost that
/// remains. So, as rustc does, this blames the first `{` whose `}` is indented less than its own line.
pub fn unmatched(source: &str) -> Option<SyntaxError> {
    let never_closed =
        |opener: &Token<'_>| opener.error(format!("this `{}` is never closed", opener.text));
    let (mut open, mut closed_late, mut closed_early) = (Vec::<Token<'_>>::new(), None, None);
    for token in tokens(source) {
        match (token.kind, token.text) {
            (TokenKind::BlockComment { terminated: false }, _) => {
                return Some(token.error("this comment is never closed".to_owned()));
            }
            (TokenKind::Literal { kind: LiteralKind::Str { terminated: false }, .. }, _) => {
                // Each quote after a missing one pairs with the wrong partner, across lines.
                let first =
                    tokens(source).find(|it| it.text.starts_with('"') && it.text.contains('\n'));
                return Some(first.unwrap_or(token).error("this `\"` is never closed".to_owned()));
            }
            (_, "(" | "[" | "{") => open.push(token),
            (_, ")" | "]" | "}") => {
                let closes = |opener: &Token<'_>| closer_of(opener.text) == Some(token.text);
                let closes_nothing =
                    || token.error(format!("this `{}` closes nothing", token.text));
                let is_awaited = open.last().is_some_and(closes) || open.iter().any(closes);
                match open.pop() {
                    None => return closed_early.or(Some(closes_nothing())),
                    Some(opener) if !closes(&opener) && is_awaited => {
                        return Some(never_closed(&opener));
                    }
                    Some(opener) if !closes(&opener) && opener.text != "{" => {
                        let message =
                            format!("this `{}` is closed by a `{}`", opener.text, token.text);
                        return Some(opener.error(message));
                    }
                    Some(opener) if !closes(&opener) => return Some(closes_nothing()),
                    Some(opener) if token.starts_line && token.indent < opener.indent => {
                        closed_late.get_or_insert_with(|| never_closed(&opener));
                    }
                    Some(opener) if token.starts_line && token.indent > opener.indent => {
                        closed_early.get_or_insert_with(closes_nothing);
                    }
                    Some(_) => {}
                }
            }
            _ => {}
        }
    }
    let innermost = open.last()?;
    closed_late.or(Some(never_closed(innermost)))
}

/// The parser misses a `;` only at the next token, which starts at `next`. This is the one before.
pub fn missing_semicolon(source: &str, next: usize) -> Option<SyntaxError> {
    let is_code = |token: &Token<'_>| {
        !matches!(token.kind, TokenKind::LineComment | TokenKind::BlockComment { .. })
    };
    let last = tokens(source).filter(is_code).take_while(|token| token.start < next).last()?;
    let bytes = last.start..last.start + last.text.len();
    Some(SyntaxError { bytes, message: "expected `;` after this".to_owned() })
}
