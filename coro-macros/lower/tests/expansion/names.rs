//! `docs/expansion.md` has a line for each name that a reader meets above "You may stop here".

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use coro_lower::{arguments_of, is_async_fn};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use walkdir::WalkDir;

use crate::source::{Function, STOP, read};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Adds the words of `tokens` up to the comment, and says whether that was among them.
fn words_before_stop(tokens: TokenStream, words: &mut BTreeSet<String>) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => words_before_stop(group.stream(), words),
        TokenTree::Literal(literal) => literal.to_string().contains(STOP),
        TokenTree::Punct(_) => false,
        TokenTree::Ident(word) => {
            // A keyword is no name.
            words
                .extend(syn::parse2::<syn::Ident>(word.to_token_stream()).map(|it| it.to_string()));
            false
        }
    })
}

/// `read_line`, `ReadLine2` and `read_line_2` are one name.
fn stem(name: &str) -> String {
    let name = name.trim_start_matches("r#").replace('_', "").to_lowercase();
    name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_owned()
}

/// The words in the first column of the page's tables. In a word, `…` stands for any text.
struct Page(BTreeSet<String>);

impl Page {
    fn parse(text: &str) -> Self {
        let cells = text.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
        let code = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
        let is_separator = |letter: char| !letter.is_alphanumeric() && !"_…".contains(letter);
        Self(code.flat_map(|code| code.split(is_separator)).map(str::to_owned).collect())
    }

    fn has(&self, name: &str) -> bool {
        let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let unnumbered = unnumbered.trim_end_matches('_');
        self.0.iter().any(|word| match word.split_once('…') {
            Some((start, end)) => {
                word != "…" && unnumbered.starts_with(start) && unnumbered.ends_with(end)
            }
            None => word == name || word == unnumbered,
        })
    }
}

/// The names in an expansion that are not made from the function's own words.
fn generated_names(Function(mut function): Function) -> BTreeSet<String> {
    let text = function.to_token_stream().to_string();
    let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let written = BTreeSet::from_iter(text.split(is_separator).map(stem));
    let Some(position) = function.attrs.iter().position(is_async_fn) else {
        return BTreeSet::new();
    };
    let arguments = arguments_of(function.attrs.remove(position));
    let mut words = BTreeSet::new();
    // Without the comment it is no machine yet, but is handed back to rustc for a `#[cfg]`.
    let is_machine =
        words_before_stop(coro_lower::expand(arguments, function.into_token_stream()), &mut words);
    words.retain(|word| is_machine && !written.contains(&stem(word)));
    words
}

#[test]
fn the_page_has_each_name_in_the_expansions_of_the_conformance_cases() {
    let page = Page::parse(&read(&root().join("docs/expansion.md")).unwrap());
    let folders = ["tests/conformance", "tests/generators/cases"];
    let files = folders.into_iter().flat_map(|folder| WalkDir::new(root().join(folder)));
    let mut first_uses = BTreeMap::new();
    for path in files.map(|entry| entry.unwrap().into_path()) {
        if path.extension().is_some_and(|extension| extension == "rs") {
            let functions = Function::all(&syn::parse_file(&read(&path).unwrap()).unwrap());
            for name in functions.into_iter().flat_map(generated_names) {
                first_uses.entry(name).or_insert_with(|| path.clone());
            }
        }
    }
    assert!(first_uses.contains_key("poll_fn") && first_uses.contains_key("ByValue"));
    first_uses.retain(|name, _| !page.has(name));
    assert!(first_uses.is_empty(), "docs/expansion.md lacks {first_uses:#?}");
}

#[test]
fn only_a_name_with_a_line_of_its_own_counts() {
    let page = Page::parse("| `…_slot.end()` | Unlike `take`, it drops. |\nSee `init`.");
    let names = ["total_slot", "end", "end_2", "take", "init"];
    assert_eq!(names.map(|name| page.has(name)), [true, true, true, false, false]);
}
