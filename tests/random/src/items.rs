//! Puts the definitions that a body needs above it.
//!
//! They are in the body's own crate, since a macro's tokens keep the edition of their crate. Only
//! those that the source names are added, so a shrunk body has no others.

use crate::grammar::topics::{Item, Topic};

/// In a template, this before a name of std's stands for the body's own item of that name.
const OWN: &str = "own_";

pub fn define(topics: &[&Topic], mut source: String) -> String {
    let mut definitions = String::new();
    for Item { name, hides, definition } in topics.iter().flat_map(|topic| topic.items) {
        if occurrences(&source, name).next().is_none() {
            continue;
        }
        let spelling = name.trim_start_matches(OWN);
        if let Some(module) = hides {
            // The other templates mean std's.
            source = replace(&source, spelling, &format!("{module}::{spelling}"));
        }
        source = replace(&source, name, spelling);
        definitions += &format!("{definition}\n");
    }
    definitions + &source
}

/// Where `name` stands as a whole word that starts a path.
fn occurrences(source: &str, name: &str) -> impl Iterator<Item = usize> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    source.match_indices(name).map(|(at, _)| at).filter(move |&at| {
        let (before, after) = (&source[..at], &source[at + name.len()..]);
        let is_member = before.ends_with("::") || before.ends_with('.') && !before.ends_with("..");
        !is_member && !before.ends_with(is_word) && !after.starts_with(is_word)
    })
}

fn replace(source: &str, name: &str, replacement: &str) -> String {
    let mut replaced = source.to_owned();
    for at in Vec::from_iter(occurrences(source, name)).into_iter().rev() {
        replaced.replace_range(at..at + name.len(), replacement);
    }
    replaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn std_keeps_its_meaning_beside_a_lookalike() {
        let topics = [Topic::named("lookalikes").unwrap()];
        let source = define(&topics, "own_drop(a); drop(b); c.drop(); dropped(d);".into());
        assert!(source.starts_with("fn drop"));
        assert!(source.ends_with("\ndrop(a); std::mem::drop(b); c.drop(); dropped(d);"));
        assert_eq!(define(&topics, "drop(b);".into()), "drop(b);");
    }
}
