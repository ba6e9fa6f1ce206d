//! Finds the names that a format string captures.

use proc_macro2::Literal;

/// `x`, `width` and `digits` for `"{x:width$.digits$}"`. Nothing for any other literal.
pub fn captured_names(literal: &Literal) -> Vec<String> {
    let syn::Lit::Str(string) = syn::Lit::new(literal.clone()) else { return Vec::new() };
    let text = string.value();
    let mut names = Vec::new();
    let mut rest = text.as_str();
    while let Some((_, after)) = rest.split_once('{') {
        if let Some(escaped) = after.strip_prefix('{') {
            rest = escaped;
            continue;
        }
        let Some((inside, after)) = after.split_once('}') else { break };
        let (argument, options) = inside.split_once(':').unwrap_or((inside, ""));
        let counts = options.split_inclusive('$').filter_map(|part| part.strip_suffix('$'));
        for name in [argument.trim_end()].into_iter().chain(counts.map(trailing_name)) {
            if is_name(name) && !names.iter().any(|seen| seen == name) {
                names.push(name.to_owned());
            }
        }
        rest = after;
    }
    names
}

/// `width` for `>0width`.
fn trailing_name(options: &str) -> &str {
    let before = options.trim_end_matches(|letter: char| letter == '_' || letter.is_alphanumeric());
    options[before.len()..].trim_start_matches(|letter: char| letter.is_ascii_digit())
}

fn is_name(text: &str) -> bool {
    starts_like_a_name(text) && text.chars().all(unicode_ident::is_xid_continue)
}

fn starts_like_a_name(text: &str) -> bool {
    text != "_" && text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
}
