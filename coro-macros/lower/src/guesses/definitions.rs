//! What a macro of the crate's own does, read from its definition.
//!
//! Check: each guess here can only refuse a function, or word an error. rustc refuses a hidden `.await` or jump in any case.

use proc_macro2::{TokenStream, TokenTree};
use syn::Macro;

use super::source_file::Source;
use super::surroundings::definitions;
use crate::syntax::tokens::{count_word, is_punct, is_word, matchers_in};

/// The macro expands to an `.await` that no `async` block is around.
pub fn hides_await(call: &Macro) -> bool {
    each_rule_has(call, &["await"], &["async"], &|pair| {
        is_punct(&pair[0], '.') && is_word(&pair[1], "await")
    })
}

/// The macro expands to a `break` or a `continue` of the loop around it.
pub fn hides_jump(call: &Macro) -> bool {
    let jumps = ["break", "continue"];
    each_rule_has(call, &jumps, &["for", "loop", "while"], &|pair| {
        jumps.iter().any(|jump| is_word(&pair[0], jump))
            && !['\'', '$'].into_iter().any(|label| is_punct(&pair[1], label))
    })
}

pub fn may_hide_unsafe(call: &Macro) -> bool {
    let texts = call.path.get_ident().map(|name| definitions(&name.to_string(), name.span()));
    texts.into_iter().flatten().any(|it| it.text.contains("unsafe"))
}

/// The matcher of each rule.
pub fn matchers(call: &Macro) -> Option<Vec<TokenStream>> {
    let name = call.path.get_ident()?;
    // Of several definitions, a `#[cfg]` that we do not see may choose any.
    let [definition] = &definitions(&name.to_string(), name.span())[..] else { return None };
    rules_of(definition).map(matchers_in)
}

/// How many arguments every rule takes as an `expr` before anything else.
pub(super) fn leading_expressions(call: &Macro) -> usize {
    let count = |matcher: TokenStream| {
        let tokens = Vec::from_iter(matcher);
        let is_expression = |argument: &&[TokenTree]| match argument {
            [dollar, _name, _colon, kind, ..] => is_punct(dollar, '$') && is_word(kind, "expr"),
            _ => false,
        };
        tokens.split(|token| is_punct(token, ',')).take_while(is_expression).count()
    };
    matchers(call).into_iter().flatten().map(count).min().unwrap_or(0)
}

fn rules_of(Source { text, is_certain, .. }: &Source) -> Option<TokenStream> {
    is_certain.then_some(())?;
    Some(syn::parse_str::<syn::ItemMacro>(text).ok()?.mac.tokens)
}

/// Whether every rule of every definition has two tokens that pass `test`, with one of the `keywords`. Neither the rules nor
/// the call may have a word of `unless`.
fn each_rule_has(
    call: &Macro,
    keywords: &[&str],
    unless: &[&str],
    test: &dyn Fn(&[TokenTree]) -> bool,
) -> bool {
    let Some(name) = call.path.get_ident() else { return false };
    let definitions = definitions(&name.to_string(), name.span());
    let has = |source: &Source| {
        let may_have = keywords.iter().any(|word| source.text.contains(word));
        let Some(rules) = may_have.then(|| rules_of(source)).flatten() else { return false };
        let is_absent = |word: &&str| {
            count_word(rules.clone(), word) + count_word(call.tokens.clone(), word) == 0
        };
        let tokens = Vec::from_iter(rules.clone());
        unless.iter().chain(&["cfg", "macro_rules"]).all(is_absent)
            && tokens.windows(2).all(|pair| match pair {
                [arrow, TokenTree::Group(body)] if is_punct(arrow, '>') => {
                    always_has(body.stream(), test)
                }
                _ => true,
            })
    };
    !definitions.is_empty() && definitions.iter().all(has)
}

/// Leaves out the arguments of other macros, and repetitions, which may be empty.
fn always_has(tokens: TokenStream, test: &dyn Fn(&[TokenTree]) -> bool) -> bool {
    let end = || TokenTree::from(proc_macro2::Punct::new(';', proc_macro2::Spacing::Alone));
    let tokens = Vec::from_iter([end()].into_iter().chain(tokens).chain([end()]));
    tokens.windows(2).any(|pair| match pair {
        _ if test(pair) => true,
        [before, TokenTree::Group(group)] => {
            !is_punct(before, '!') && !is_punct(before, '$') && always_has(group.stream(), test)
        }
        _ => false,
    })
}
