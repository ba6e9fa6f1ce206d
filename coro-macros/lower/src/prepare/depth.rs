//! The parser and the passes recurse, so very deep code would overflow the compiler's stack.
//!
//! Depth is judged from tokens, before anything is parsed. Where they allow two readings, as `<`
//! and `|` do, the deeper one counts.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};

/// How deep a function may be. A bracket, an operator in a chain and a keyword are one level each.
pub const DEEPEST: usize = 256;

/// Operators that are one level, though they are several tokens. `&&` and `<<` may be two.
const OPERATORS: [&str; 19] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "..",
    "..=", "||", ">>",
];

/// Keywords that are a level: they chain with no operator between them, or take more stack than
/// their braces alone.
const NESTING_WORDS: [&str; 17] = [
    "as", "async", "become", "box", "break", "dyn", "else", "fn", "for", "if", "impl", "match",
    "mod", "return", "trait", "while", "yield",
];

/// Call it on tokens before they are parsed. The passes parse the arguments of macros too.
///
/// # Errors
///
/// If they are nested or chained more than [`DEEPEST`] levels deep.
pub fn check_depth(tokens: TokenStream) -> syn::Result<()> {
    Check { deepest: DEEPEST, enters_macros: true }.stream(tokens, 0, false)
}

/// Call it on tokens that only `syn` will parse, which leaves the arguments of macros as they are.
///
/// # Errors
///
/// If they are nested or chained more than `deepest` levels deep.
pub fn check_depth_outside_macros(tokens: TokenStream, deepest: usize) -> syn::Result<()> {
    Check { deepest, enters_macros: false }.stream(tokens, 0, false)
}

struct Check {
    deepest: usize,
    enters_macros: bool,
}

impl Check {
    fn stream(&self, tokens: TokenStream, outer: usize, is_type: bool) -> syn::Result<()> {
        let (tokens, attributes) = simplified(tokens);
        for attribute in attributes {
            self.allow(outer + 1, attribute.span())?;
            self.stream(attribute.stream(), outer + 1, false)?;
        }
        let mut start = 0;
        while start < tokens.len() {
            let mut piece = Piece { is_type, ..Piece::default() };
            let (mut end, mut groups) = (start, Vec::new());
            while end < tokens.len() {
                if let Token::Group(group) = &tokens[end]
                    && (self.enters_macros || !ends_with_macro_name(&tokens[..end]))
                {
                    groups.push((group, piece.holds_types(group)));
                }
                end += 1;
                if piece.read(&tokens[start..end], &tokens[end..]) == Goes::NoFurther {
                    break;
                }
            }
            // The start of a chain lies deepest, so each group is taken to be under all of it.
            let depth = outer + 1 + piece.deepest;
            self.allow(depth, tokens[start].span())?;
            for (group, is_type) in groups {
                self.stream(group.stream(), depth + usize::from(is_type), is_type)?;
            }
            start = end;
        }
        Ok(())
    }

    fn allow(&self, depth: usize, at: Span) -> syn::Result<()> {
        if depth <= self.deepest {
            return Ok(());
        }
        let message = format!(
            "this is nested or chained more than {DEEPEST} levels deep; \
             move a part of it into a `let` or another function"
        );
        Err(syn::Error::new(at, message))
    }
}

/// A statement, an argument or a side of a match arm, as far as it has been read.
#[derive(Default)]
struct Piece {
    depth: usize,
    deepest: usize,
    /// The depth at each `<` that may have opened generic arguments.
    angles: Vec<usize>,
    /// The depth at a `|` that may have opened the parameters of a closure.
    parameters: Option<usize>,
    /// Only in a `use` does a path nest.
    is_import: bool,
    /// A type may stand here. `syn` takes twice the stack for one, so its levels count twice.
    is_type: bool,
    /// Types may follow an `=`, and stand in braces.
    declares_type: bool,
}

#[derive(PartialEq)]
enum Goes {
    On,
    NoFurther,
}

impl Piece {
    /// Takes in the last token of `read`.
    fn read(&mut self, read: &[Token], rest: &[Token]) -> Goes {
        let Some((token, before)) = read.split_last() else { return Goes::On };
        let nests = match (token, rest) {
            (Token::Operator(operator, _), _) => return self.operator(operator, before, rest),
            (Token::Word(word), _) => {
                self.is_import |= word == "use";
                let is_among = |words: &[&str]| words.iter().any(|keyword| word == keyword);
                self.declares_type |= is_among(&["enum", "struct", "type", "resumes", "yields"]);
                self.is_type |= self.declares_type || is_among(&["as", "impl", "where"]);
                let is_else_if = word == "if" && before.last().is_some_and(|last| last.is("else"));
                is_among(&NESTING_WORDS) && !is_else_if
            }
            (Token::Group(_), [Token::Group(next), ..]) => next.delimiter() != Delimiter::Brace,
            (Token::Group(group), [next, ..]) if group.delimiter() == Delimiter::Brace => {
                let goes_on = matches!(next, Token::Operator(..))
                    || ["as", "else", "in"].iter().any(|word| next.is(word));
                return if goes_on { Goes::On } else { Goes::NoFurther };
            }
            _ => false,
        };
        self.deepen(nests)
    }

    fn operator(&mut self, operator: &str, before: &[Token], rest: &[Token]) -> Goes {
        match operator {
            ":" | "<" | "->" => self.is_type = true,
            "=" if self.angles.is_empty() => self.is_type = self.declares_type,
            "&" | "*" | "." if ends_with_operand(before) => self.is_type = false,
            _ => {}
        }
        match (operator, rest) {
            (";" | "=>", _) => return Goes::NoFurther,
            // Markup, as in `html!`. No parser of Rust gets past these.
            ("<", [next, ..]) if next.is("/") => return Goes::NoFurther,
            ("/", [next, ..]) if next.is(">") => return Goes::NoFurther,
            (",", _) => {
                let Some(open) = self.parameters.max(self.angles.last().copied()) else {
                    return Goes::NoFurther;
                };
                self.depth = open;
                return Goes::On;
            }
            (":" | "#", _) => return Goes::On,
            ("::", _) => return self.deepen(self.is_import),
            ("<", [next, Token::Literal(_), ..]) if next.is("<") => {}
            ("<", _) => {
                let is_shift = before.last().is_some_and(|last| last.is("<"))
                    && matches!(rest, [Token::Literal(_), ..]);
                let follows_value =
                    matches!(before.last(), Some(Token::Literal(_) | Token::Group(_)))
                        && ends_with_operand(before);
                self.angles.extend((!is_shift && !follows_value).then_some(self.depth + 2));
            }
            (">" | ">>", _) => {
                self.angles.truncate(self.angles.len().saturating_sub(operator.len()));
            }
            // `syn` prints a closure without parameters as `| |`.
            ("|", _) if ends_with_opening_bar(before) => self.parameters = None,
            ("|", _) => self.parameters = (!ends_with_operand(before)).then_some(self.depth + 1),
            // It may end one closure's parameters and start another's.
            ("||", _) => self.parameters = self.parameters.map(|_| self.depth + 1),
            _ => {}
        }
        self.deepen(self.is_type && matches!(operator, "<" | "&" | "*" | "->"));
        self.deepen(true)
    }

    fn holds_types(&self, group: &Group) -> bool {
        if group.delimiter() == Delimiter::Brace { self.declares_type } else { self.is_type }
    }

    fn deepen(&mut self, nests: bool) -> Goes {
        self.depth += usize::from(nests);
        self.deepest = self.deepest.max(self.depth);
        Goes::On
    }
}

/// Whether an operator after `tokens` is certain to be a binary one.
fn ends_with_operand(tokens: &[Token]) -> bool {
    match tokens.last() {
        Some(Token::Word(word)) => {
            is_name(word) || ["_", "self", "true", "false", "await"].iter().any(|it| word == it)
        }
        Some(Token::Group(group)) => group.delimiter() != Delimiter::Brace,
        Some(Token::Literal(_)) => true,
        Some(operator @ Token::Operator(..)) => operator.is("?"),
        Some(Token::Lifetime(_)) | None => false,
    }
}

fn ends_with_opening_bar(tokens: &[Token]) -> bool {
    matches!(tokens, [before @ .., bar] if bar.is("|") && before.last().is_none_or(|it| it.is("move")))
}

fn ends_with_macro_name(tokens: &[Token]) -> bool {
    match tokens {
        [.., Token::Word(name), bang] if bang.is("!") => is_name(name),
        [.., rules, bang, Token::Word(name)] => {
            rules.is("macro_rules") && bang.is("!") && is_name(name)
        }
        _ => false,
    }
}

/// A keyword is not one.
fn is_name(word: &Ident) -> bool {
    syn::parse2::<Ident>(TokenTree::from(word.clone()).into()).is_ok()
}

enum Token {
    Word(Ident),
    Lifetime(Span),
    Literal(Span),
    Operator(String, Span),
    Group(Group),
}

impl Token {
    fn is(&self, text: &str) -> bool {
        match self {
            Self::Word(word) => word == text,
            Self::Operator(operator, _) => operator == text,
            _ => false,
        }
    }

    fn span(&self) -> Span {
        match self {
            Self::Word(word) => word.span(),
            Self::Group(group) => group.span(),
            Self::Lifetime(span) | Self::Literal(span) | Self::Operator(_, span) => *span,
        }
    }
}

/// Joins operators and lifetimes, and sets attributes apart, since they neither nest nor end a chain.
fn simplified(stream: TokenStream) -> (Vec<Token>, Vec<Group>) {
    let (mut tokens, mut attributes) = (Vec::<Token>::new(), Vec::new());
    let mut is_joint = false;
    for tree in stream {
        let was_joint = is_joint;
        is_joint = matches!(&tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
        match (tree, &mut tokens[..]) {
            (TokenTree::Punct(punct), [.., Token::Operator(start, _)])
                if was_joint && OPERATORS.contains(&format!("{start}{punct}").as_str()) =>
            {
                start.push(punct.as_char());
            }
            (TokenTree::Punct(punct), [.., hash]) if punct.as_char() == '!' && hash.is("#") => {}
            (TokenTree::Punct(punct), _) => {
                tokens.push(Token::Operator(punct.to_string(), punct.span()));
            }
            (TokenTree::Ident(_), [.., quote]) if quote.is("'") => {
                *quote = Token::Lifetime(quote.span());
            }
            (TokenTree::Ident(word), _) => tokens.push(Token::Word(word)),
            (TokenTree::Literal(literal), _) => tokens.push(Token::Literal(literal.span())),
            (TokenTree::Group(group), [.., hash]) if hash.is("#") => {
                tokens.pop();
                attributes.push(group);
            }
            (TokenTree::Group(group), _) => tokens.push(Token::Group(group)),
        }
    }
    (tokens, attributes)
}
