//! Tells which function, `async` block or closure of a file an item of the debug info is the future of.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Expr};

use super::dwarf::{Frame, Item};
use crate::find::Function;
use crate::rustc::layout::Origin;

/// The code of one future, as it was written.
pub struct Body {
    /// An index into the file's functions.
    pub function: usize,
    name: String,
    pub lines: RangeInclusive<usize>,
    /// The line that the debug info gives to its coroutine.
    opening_line: usize,
    pub origin: Origin,
}

/// Those of one file, in the order of its source.
pub struct Bodies(pub Vec<Body>);

impl Body {
    fn new(index: usize, function: &Function) -> Option<Self> {
        let tokens = function.tokens.as_ref()?;
        let (origin, opening) = match function.outer_locals {
            Some(_) => match syn::parse2(tokens.clone()) {
                Ok(Expr::Closure(closure)) => (Origin::AsyncClosure, closure.body.span()),
                _ => (Origin::AsyncBlock, function.name_span),
            },
            None => {
                let origin =
                    if has_our_attribute(tokens) { Origin::Macro } else { Origin::AsyncFn };
                (origin, tokens.clone().into_iter().last()?.span())
            }
        };
        Some(Self {
            function: index,
            name: function.name.clone(),
            lines: tokens.span().start().line..=tokens.span().end().line,
            opening_line: opening.start().line,
            origin,
        })
    }

    pub fn is_function(&self) -> bool {
        matches!(self.origin, Origin::AsyncFn | Origin::Macro)
    }

    /// Whether it is a block or a closure that starts where `item` does.
    pub fn may_be(&self, item: &Item) -> bool {
        !self.is_function() && (self.origin, self.opening_line) == (item.origin, item.line)
    }

    fn is_function_named(&self, name: Option<&String>, line: usize) -> bool {
        self.is_function() && self.lines.contains(&line) && name == Some(&self.name)
    }
}

impl Bodies {
    pub fn of(functions: &[Function]) -> Self {
        Self(functions.iter().enumerate().filter_map(|(index, it)| Body::new(index, it)).collect())
    }

    /// `in_file` has all the frames of the file.
    pub fn owner(&self, frame: &Frame, in_file: &[&Frame]) -> Option<&Body> {
        let item = &frame.item;
        if let Some(function) = self.function_around(item.scope.last(), item.line) {
            // A block that is written in an `async fn` is in the namespace of its coroutine. So one
            // that is in the function's own is its body, as `#[tokio::main]` has rewritten it.
            if (function.origin == Origin::Macro) == (item.origin == Origin::Macro) {
                return Some(function);
            }
        }
        self.written_block(frame, in_file).or_else(|| self.wrapped_body(item))
    }

    /// Whether the innermost function around `line` has our attribute.
    pub fn is_in_expansion(&self, line: usize) -> bool {
        let around = self.0.iter().rfind(|body| body.is_function() && body.lines.contains(&line));
        around.is_some_and(|function| function.origin == Origin::Macro)
    }

    fn function_around(&self, name: Option<&String>, line: usize) -> Option<&Body> {
        self.0.iter().rfind(|body| body.is_function_named(name, line))
    }

    /// The debug info has no columns, so the blocks of one line pair off in order.
    fn written_block(&self, frame: &Frame, in_file: &[&Frame]) -> Option<&Body> {
        let is_written = |Frame { item, is_polled, .. }: &Frame| {
            match self.function_around(item.scope.last(), item.line) {
                // Our expansion has twins of the function's body, which nothing polls.
                _ if self.is_in_expansion(item.line) => *is_polled,
                rewritten => rewritten.is_none(),
            }
        };
        let blocks = Vec::from_iter(self.0.iter().filter(|body| body.may_be(&frame.item)));
        let first = blocks.first().filter(|_| is_written(frame))?;
        if blocks.len() == 1 {
            return Some(first);
        }
        let rivals = in_file.iter().filter(|it| first.may_be(&it.item) && is_written(it));
        let positions = BTreeSet::from_iter(rivals.map(|it| it.item.position()));
        let earlier = positions.range(..frame.item.position()).count();
        (positions.len() == blocks.len()).then(|| blocks[earlier])
    }

    /// An attribute such as `#[instrument]` leaves the function `async`, and puts its body in a block.
    fn wrapped_body(&self, item: &Item) -> Option<&Body> {
        let [.., name, coroutine] = &item.scope[..] else { return None };
        self.function_around(Some(name), item.line).filter(|function| {
            (item.origin, function.origin) == (Origin::AsyncBlock, Origin::AsyncFn)
                && coroutine.starts_with("{async_fn#")
                && item.line <= function.opening_line
                && !self.0.iter().any(|body| body.may_be(item))
        })
    }
}

fn has_our_attribute(function: &TokenStream) -> bool {
    let attributes = |input: ParseStream| {
        let attributes = Attribute::parse_outer(input)?;
        input.parse::<TokenStream>().map(|_| attributes)
    };
    attributes.parse2(function.clone()).is_ok_and(|all| all.iter().any(coro_lower::is_async_fn))
}
