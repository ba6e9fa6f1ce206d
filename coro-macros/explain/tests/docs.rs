//! Keeps the code blocks of every Markdown page equal to the files that they come from, and its
//! links whole. `docs/testing.md` describes the markers.

#[path = "../../lower/tests/expansion/source.rs"]
mod source;

use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::expect_file;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use walkdir::{DirEntry, WalkDir};

use crate::source::{Function, read, up_to_stop};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

enum Kind {
    Listing,
    /// Up to the comment "You may stop here".
    Expansion,
    WholeExpansion,
    Outline,
    States,
    Diagram,
}

/// `<!-- KIND: PATH -->`, where `PATH` may end in `#function`.
struct Marker<'a> {
    kind: Kind,
    path: &'a str,
    function: Option<&'a str>,
}

impl<'a> Marker<'a> {
    fn parse(html: &'a str) -> Option<Self> {
        let (kind, target) =
            html.trim().strip_prefix("<!--")?.strip_suffix("-->")?.split_once(':')?;
        let kind = match kind.trim() {
            "listing" => Kind::Listing,
            "expansion" => Kind::Expansion,
            "whole expansion" => Kind::WholeExpansion,
            "outline" => Kind::Outline,
            "states" => Kind::States,
            "diagram" => Kind::Diagram,
            _ => return None,
        };
        let mut target = target.trim().splitn(2, '#');
        Some(Self { kind, path: target.next()?, function: target.next() })
    }

    fn text(&self) -> Result<String, String> {
        let file = read(&root().join(self.path))?;
        match (&self.kind, self.function) {
            (Kind::Listing, None) => Ok(file),
            (Kind::Listing, Some(name)) if self.path.ends_with(".c") => c_function(&file, name),
            (Kind::Listing, name) => Ok(Function::find(&file, name)?.as_written(&file)),
            (Kind::Expansion, name) => Ok(up_to_stop(&Function::find(&file, name)?.expanded()?)),
            (Kind::WholeExpansion, name) => Function::find(&file, name)?.expanded(),
            (Kind::Diagram, _) => self.explained("mermaid"),
            (Kind::Outline, _) => Ok(self
                .section("Outline")?
                .lines()
                .skip_while(|line| !line.is_empty())
                .skip(1)
                .flat_map(|line| [line, "\n"])
                .collect()),
            (Kind::States, _) => {
                let form = self.explained("text")?.lines().nth(1).unwrap_or_default().to_owned();
                Ok(format!("{form}\n{}", self.section("States")?))
            }
        }
    }

    /// What the text format has under a heading.
    fn section(&self, heading: &str) -> Result<String, String> {
        let text = self.explained("text")?;
        let [_, rest] = text.split(&format!("\n-- {heading}\n")).collect::<Vec<_>>()[..] else {
            return Err("expected one function".to_owned());
        };
        let end = rest.find("\n-- ").or(rest.find("\nFor the real expansion"));
        Ok(rest[..end.unwrap_or(rest.len())].to_owned())
    }

    /// What a reader sees who runs `coro-explain` from the root.
    fn explained(&self, format: &str) -> Result<String, String> {
        let output = Command::new(env!("CARGO_BIN_EXE_coro-explain"))
            .args(["--format", format, self.path])
            .args(self.function)
            .current_dir(root())
            .output()
            .expect("coro-explain should start");
        match output.status.success() {
            true => Ok(String::from_utf8(output.stdout).unwrap()),
            false => Err(String::from_utf8(output.stderr).unwrap()),
        }
    }
}

/// A `static` function of a C file, up to the first brace at the margin.
fn c_function(file: &str, name: &str) -> Result<String, String> {
    let is_head = |line: &str| line.starts_with("static ") && line.contains(&format!(" {name}("));
    let lines = Vec::from_iter(file.lines().skip_while(|line| !is_head(line)));
    let end = lines.iter().position(|line| *line == "}").ok_or(format!("no function `{name}`"))?;
    Ok(lines[..=end].join("\n"))
}

/// The page, with each marked block filled in afresh. An error starts with a line number.
fn refreshed(page: &str) -> Result<String, String> {
    let error_at = |offset: usize, message: &str| {
        format!("{}: {message}", page[..offset].matches('\n').count() + 1)
    };
    let mut fresh = String::new();
    let mut copied = 0;
    let mut events =
        Parser::new(page).into_offset_iter().filter(|(event, _)| !matches!(event, Event::End(_)));
    while let Some((event, range)) = events.next() {
        let error = |message: &str| error_at(range.start, message);
        if let Event::Html(html) | Event::InlineHtml(html) = &event
            && let Some(marker) = Marker::parse(html)
        {
            let (language, block) = events
                .next()
                .and_then(|(next, block)| Some((fence_language(&next)?.to_owned(), block)))
                .filter(|(_, block)| page[..block.start].ends_with('\n'))
                .ok_or_else(|| error("an unindented, fenced block must follow this marker"))?;
            let text = marker.text().map_err(|cause| error(&cause))?;
            let mut fence = "```".to_owned();
            while text.contains(&fence) {
                fence.push('`');
            }
            fresh += &page[copied..block.start];
            fresh += &format!("{fence}{language}\n{}\n{fence}", text.trim_end());
            copied = block.end;
        } else if matches!(fence_language(&event), Some("rust" | "rs")) {
            return Err(error("mark this block with its source, or fence it as `rust,ignore`"));
        }
    }
    Ok(fresh + &page[copied..])
}

fn fence_language<'a>(event: &'a Event) -> Option<&'a str> {
    match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => Some(language),
        _ => None,
    }
}

/// The fragments that GitHub gives to a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut text = String::new();
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::End(TagEnd::Heading(_)) => {
                text.retain(|c| c.is_alphanumeric() || " -_".contains(c));
                anchors.push(text.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

/// The relative links of a page in `folder` whose file or heading does not exist.
fn broken_links(page: &str, folder: &Path) -> Vec<String> {
    let resolves = |link: &str| match link.split_once('#') {
        None => folder.join(link).exists(),
        Some(("", heading)) => anchors(page).contains(&heading.to_owned()),
        Some((file, heading)) => {
            read(&folder.join(file)).is_ok_and(|page| anchors(&page).contains(&heading.to_owned()))
        }
    };
    Parser::new_ext(page, Options::ENABLE_TABLES)
        .filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some(dest_url.into_string())
            }
            _ => None,
        })
        .filter(|link| !link.contains("://") && !resolves(link))
        .collect()
}

fn pages() -> Vec<PathBuf> {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let pages: Vec<_> = WalkDir::new(root())
        .into_iter()
        .filter_entry(is_ours)
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .collect();
    assert!(pages.contains(&root().join("README.md")), "found only {pages:?}");
    pages
}

#[test]
fn every_relative_link_resolves() {
    let mut broken = Vec::new();
    for path in pages() {
        for link in broken_links(&read(&path).unwrap(), path.parent().unwrap()) {
            broken.push(format!("{}: {link}", path.display()));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_link_to_a_missing_file_or_heading_is_found() {
    let page = "# The `select!` macro\n\n\
        [a](#the-select-macro) [b](README.md#limits) [c](docs) [d](https://example.com/gone)\n\
        [e](#gone) [f](README.md#gone) [g](gone.md#limits) ![h](gone.png)\n";
    let expected = ["#gone", "README.md#gone", "gone.md#limits", "gone.png"];
    assert_eq!(broken_links(page, root()), expected);
}

#[test]
fn every_page_shows_its_sources_as_they_are() {
    for path in pages() {
        let fresh = refreshed(&read(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}:{error}", path.display()));
        expect_file![path].assert_eq(&fresh.replace("\r\n", "\n"));
    }
}

#[test]
fn a_stale_block_is_replaced_and_the_prose_is_kept() {
    let page = |block: &str| {
        format!(
            "Before\n\n<!-- listing: examples/countdown.out -->\n```text\n{block}```\n\nAfter\n"
        )
    };
    let output = include_str!("../../../examples/countdown.out");
    assert_eq!(refreshed(&page("stale\n")), Ok(page(output)));
}

#[test]
fn a_method_is_listed_at_the_margin() {
    let file = "impl A {\n    /// Docs.\n    fn b() {\n        c();\n    }\n}\n";
    let method = Function::find(file, Some("b")).unwrap();
    assert_eq!(method.as_written(file), "/// Docs.\nfn b() {\n    c();\n}\n");
}

#[test]
fn a_block_that_cannot_be_checked_is_an_error() {
    for (page, expected) in [
        ("Prose\n\n```rust\nfn f() {}\n```\n", "3: mark this block"),
        ("<!-- listing: README.md -->\n\nProse\n", "1: an unindented, fenced block"),
        ("<!-- listing: README.md -->\n", "1: an unindented, fenced block"),
        ("<!-- listing: missing.rs -->\n```\n```\n", "1: cannot read"),
        ("<!-- listing: examples/countdown.rs#gone -->\n```\n```\n", "1: expected one `fn gone`"),
        ("<!-- expansion: examples/countdown.rs#main -->\n```\n```\n", "1: it has no"),
        ("<!-- diagram: examples/countdown.rs#gone -->\n```\n```\n", "1: error:"),
        ("<!-- states: examples/read_upper.rs -->\n```\n```\n", "1: expected one function"),
    ] {
        let error = refreshed(page).unwrap_err();
        assert!(error.starts_with(expected), "{page:?} gave {error:?}");
    }
}
