//! The parser and the passes recurse, so very deep code would overflow the compiler's stack.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A bracket, an operator in a chain and an `else` each count as one level.
const DEEPEST: usize = 256;

/// Call it on tokens before they are parsed.
///
/// # Errors
///
/// If they are nested or chained more than 256 levels deep.
pub fn check_depth(tokens: TokenStream) -> syn::Result<()> {
    check(tokens, 0)
}

fn check(tokens: TokenStream, outer: usize) -> syn::Result<()> {
    let tokens = Vec::from_iter(tokens);
    for piece in tokens.chunk_by(|token, next| !ends_piece(token, next)) {
        let depth = outer + 1 + piece.windows(2).filter(|pair| nests(&pair[0], &pair[1])).count();
        for token in piece {
            if depth > DEEPEST {
                let message = format!(
                    "this is nested or chained more than {DEEPEST} levels deep; \
                     move a part of it into a `let` or another function"
                );
                return Err(syn::Error::new(token.span(), message));
            }
            if let TokenTree::Group(group) = token {
                check(group.stream(), depth)?;
            }
        }
    }
    Ok(())
}

/// Whether a statement, an argument or a match arm ends between the two.
fn ends_piece(token: &TokenTree, next: &TokenTree) -> bool {
    match (token, next) {
        (TokenTree::Punct(punct), _) => matches!(punct.as_char(), ';' | ','),
        (TokenTree::Group(group), _) if group.delimiter() == Delimiter::Brace => match next {
            TokenTree::Ident(word) => word != "else" && word != "as",
            TokenTree::Punct(punct) => matches!(punct.as_char(), '\'' | '#'),
            TokenTree::Group(_) | TokenTree::Literal(_) => true,
        },
        (TokenTree::Group(group), TokenTree::Punct(punct)) => {
            group.delimiter() == Delimiter::Bracket && punct.as_char() == '#'
        }
        _ => false,
    }
}

fn nests(token: &TokenTree, next: &TokenTree) -> bool {
    match token {
        TokenTree::Punct(punct) => {
            let is_repeated = matches!(punct.as_char(), '!' | '-' | '*' | '&');
            (punct.spacing() == Spacing::Alone || is_repeated)
                && !matches!(punct.as_char(), ':' | '#')
                || punct.as_char() == '?'
        }
        TokenTree::Ident(word) => {
            ["else", "as", "return", "break", "match"].iter().any(|keyword| word == keyword)
        }
        TokenTree::Group(_) => {
            matches!(next, TokenTree::Group(group) if group.delimiter() != Delimiter::Brace)
        }
        TokenTree::Literal(_) => false,
    }
}
