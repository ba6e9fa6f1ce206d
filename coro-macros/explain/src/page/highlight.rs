//! Colours Rust code, a line at a time.

use html_escape::encode_text;
use rustc_lexer::{LiteralKind, TokenKind};

const KEYWORDS: &[&str] = &[
    "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern",
    "false", "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "type", "unsafe", "use",
    "where", "while",
];

/// The indentation is kept apart, so that a wrapped line can hang under its own start.
#[derive(Default)]
pub struct Line {
    pub indent: usize,
    pub html: String,
}

pub fn highlight(code: &str) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::default());
    let mut rest = code.trim_end();
    for token in rustc_lexer::tokenize(rest) {
        let text;
        (text, rest) = rest.split_at(token.len);
        let class = class_of(token.kind, text, rest);
        for (index, piece) in text.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            match class {
                Some(class) => {
                    line.html += &format!("<span class=\"{class}\">{}</span>", encode_text(piece));
                }
                None if line.html.is_empty() && token.kind == TokenKind::Whitespace => {
                    line.indent = piece.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
                }
                None => line.html += &encode_text(piece),
            }
            // A long path wraps between its segments rather than inside one.
            if piece == "(" && !rest.starts_with(')') || piece == ":" && !rest.starts_with(':') {
                line.html += "<wbr>";
            }
        }
    }
    lines.push(line);
    lines
}

fn class_of(kind: TokenKind, text: &str, rest: &str) -> Option<&'static str> {
    Some(match kind {
        TokenKind::LineComment | TokenKind::BlockComment { .. } => "comment",
        TokenKind::Literal {
            kind: LiteralKind::Int { .. } | LiteralKind::Float { .. }, ..
        } => "number",
        TokenKind::Literal { .. } => "string",
        TokenKind::Lifetime { .. } => "keyword",
        TokenKind::Ident if KEYWORDS.contains(&text) => "keyword",
        TokenKind::Ident if rest.starts_with('!') && !rest.starts_with("!=") => "macro",
        TokenKind::Ident if text.starts_with(char::is_uppercase) => "type",
        _ => return None,
    })
}
