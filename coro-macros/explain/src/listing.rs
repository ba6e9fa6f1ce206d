//! Formatted code, and what each of its lines belongs to.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::RangeInclusive;

use coro_lower::ArmInfo;
use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, parse_quote};

use crate::machine::is_label;

/// Lines count from 1.
#[derive(Default)]
pub struct Listing {
    pub text: String,
    /// From a line to the index of its arm.
    pub arms: BTreeMap<usize, usize>,
    /// The runs of lines that a reader may skip, in order.
    pub folds: Vec<RangeInclusive<usize>>,
}

impl Listing {
    pub fn plain(code: TokenStream) -> syn::Result<Self> {
        Ok(Self { text: prettyplease::unparse(&syn::parse2(code)?), ..Self::default() })
    }

    /// All is folded but the signature, the enums and the `match` with its loop.
    pub fn expansion(code: TokenStream, arms: &[ArmInfo]) -> syn::Result<Self> {
        let text = Self::plain(code)?.text;
        let finder = Finder::run(&text, arms)?;
        let lines = Vec::from_iter(1..=text.lines().count());
        let runs =
            lines.chunk_by(|a, b| finder.unfolded.contains(a) == finder.unfolded.contains(b));
        let folded = runs.filter(|run| run.len() > 1 && !finder.unfolded.contains(&run[0]));
        let folds = folded.map(|run| run[0]..=run[run.len() - 1]).collect();
        Ok(Self { arms: finder.arms, folds, text })
    }

    /// The enum, with fields that have no types, and then `dispatch`.
    pub fn outline(dispatch: &Expr, arms: &[ArmInfo]) -> syn::Result<Self> {
        let mut listing = Self { text: "enum State {\n".to_owned(), ..Self::default() };
        for (index, arm) in arms.iter().enumerate().filter(|(_, arm)| !is_label(arm)) {
            let fields = Vec::from_iter(arm.kept.iter().map(|kept| kept.name.as_str())).join(", ");
            let fields = if fields.is_empty() { fields } else { format!(" {{ {fields} }}") };
            _ = writeln!(listing.text, "    {}{fields},", arm.name);
            listing.arms.insert(listing.arms.len() + 2, index);
        }
        listing.arms.insert(listing.arms.len() + 2, arms.len());
        listing.text += "    Finished,\n}\n\n";

        let (function, before) = (in_function(dispatch), listing.text.lines().count());
        let found = Finder::run(&function, arms)?.arms;
        listing.arms.extend(found.into_iter().map(|(line, arm)| (before + line - 1, arm)));
        listing.text += &body_of(&function);
        Ok(listing)
    }

    /// With a line in the place of each fold.
    pub fn folded(&self) -> String {
        let mut text = String::new();
        let mut folds = self.folds.iter().peekable();
        for (number, line) in (1..).zip(self.text.lines()) {
            folds.next_if(|fold| *fold.end() < number);
            match folds.peek().filter(|fold| fold.contains(&number)) {
                Some(fold) if *fold.start() == number => {
                    _ = writeln!(text, "    // {}", fold_caption(fold))
                }
                Some(_) => {}
                None => _ = writeln!(text, "{line}"),
            }
        }
        text
    }
}

pub fn fold_caption(fold: &RangeInclusive<usize>) -> String {
    format!("… {} lines of plumbing", fold.clone().count())
}

pub fn formatted(expr: &Expr) -> String {
    body_of(&in_function(expr))
}

/// The compiler keeps some code as tokens, such as `line!()`, which the formatter cannot print.
struct ParseVerbatim;

impl VisitMut for ParseVerbatim {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Verbatim(tokens) if let Ok(parsed) = syn::parse2(tokens.clone()) => {
                *expr = parsed
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}

/// The formatter takes only whole files.
fn in_function(expr: &Expr) -> String {
    let mut function: syn::ItemFn = parse_quote!(
        fn f() {}
    );
    function.block.stmts.push(syn::Stmt::Expr(expr.clone(), None));
    ParseVerbatim.visit_item_fn_mut(&mut function);
    let empty: syn::File = parse_quote!();
    prettyplease::unparse(&syn::File { items: vec![syn::Item::Fn(function)], ..empty })
}

fn body_of(function: &str) -> String {
    let mut lines = function.lines().skip(1).collect::<Vec<_>>();
    lines.pop();
    lines.iter().flat_map(|line| [line.strip_prefix("    ").unwrap_or(line), "\n"]).collect()
}

struct Finder<'a> {
    described: &'a [ArmInfo],
    arms: BTreeMap<usize, usize>,
    unfolded: BTreeSet<usize>,
    /// The outermost loop that is being visited.
    enclosing: Option<Span>,
}

impl<'a> Finder<'a> {
    /// Only the formatted text knows its lines, so it is parsed again.
    fn run(text: &str, described: &'a [ArmInfo]) -> syn::Result<Self> {
        let (arms, unfolded) = Default::default();
        let mut finder = Self { described, arms, unfolded, enclosing: None };
        let function: syn::ItemFn = syn::parse_str(text)?;
        let braces = function.block.brace_token.span;
        finder.unfolded.extend((1..=braces.open().start().line).chain([braces.close().end().line]));
        for stmt in &function.block.stmts {
            if let syn::Stmt::Item(syn::Item::Enum(item)) = stmt {
                let end = item.brace_token.span.close().end().line;
                finder.unfolded.extend(item.enum_token.span.start().line..=end);
                for variant in &item.variants {
                    let index = finder.index_of(&variant.ident);
                    index.into_iter().for_each(|index| finder.assign(variant.span(), index));
                }
            }
        }
        finder.visit_block(&function.block);
        Ok(finder)
    }

    fn index_of(&self, name: &syn::Ident) -> Option<usize> {
        let mut names = self.described.iter().map(|arm| arm.name.as_str()).chain(["Finished"]);
        names.position(|other| name == other)
    }

    fn assign(&mut self, span: Span, index: usize) {
        self.arms.extend(lines_of(span).map(|line| (line, index)));
    }
}

fn lines_of(span: Span) -> RangeInclusive<usize> {
    span.start().line..=span.end().line
}

impl Visit<'_> for Finder<'_> {
    fn visit_expr_loop(&mut self, looping: &syn::ExprLoop) {
        let whole = looping.loop_token.span.join(looping.body.brace_token.span.close());
        let outer = self.enclosing;
        self.enclosing = outer.or(whole);
        visit::visit_expr_loop(self, looping);
        self.enclosing = outer;
    }

    fn visit_expr_match(&mut self, expr: &syn::ExprMatch) {
        let indices = expr.arms.iter().map(|arm| self.index_of(variant(&arm.pat)?));
        // The machine's own match is the one with an arm for every state and label.
        match indices.collect::<Option<Vec<_>>>() {
            Some(found) if found.len() >= self.described.len() => {
                expr.arms.iter().zip(found).for_each(|(arm, index)| self.assign(arm.span(), index));
                self.unfolded.extend(lines_of(self.enclosing.unwrap_or_else(|| expr.span())));
            }
            _ => visit::visit_expr_match(self, expr),
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

/// The `Name` of `State::Name { .. }`, with or without a `Resume` or a `Goto` around it.
fn variant(pattern: &Pat) -> Option<&syn::Ident> {
    let path = match pattern {
        Pat::TupleStruct(wrapper) => return variant(wrapper.elems.first()?),
        Pat::Or(choice) => return variant(choice.cases.first()?),
        Pat::Ident(bare) => return Some(&bare.ident),
        Pat::Struct(pattern) => &pattern.path,
        Pat::Path(pattern) => &pattern.path,
        _ => return None,
    };
    Some(&path.segments.last()?.ident)
}
