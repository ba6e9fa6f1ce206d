//! A generated function, as a tree that can be printed and shrunk.

use crate::edition::Edition;
use crate::form::Form;
use crate::grammar::topics::{CONTEXTS, Topic};
use crate::ty::Ty;

#[derive(Clone)]
pub struct Body {
    pub edition: Edition,
    pub topics: Vec<&'static Topic>,
    pub form: Form,
    pub debug: bool,
    pub unpin: bool,
    /// It is an `async fn` with `.await`, and has no `await_task!`.
    pub is_async: bool,
    pub parameters: Vec<Parameter>,
    /// The declaration of the `#[resume]` parameter.
    pub input: Option<String>,
    pub yields: Option<Ty>,
    pub returns: Ty,
    pub block: Node,
}

impl Body {
    pub fn has_contexts(&self) -> bool {
        self.form != Form::Stream && self.topics.iter().any(|topic| topic.name == CONTEXTS.name)
    }

    /// The attribute's arguments that take no type.
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.debug.then_some("debug").into_iter().chain(self.unpin.then_some("unpin"))
    }
}

#[derive(Clone)]
pub struct Parameter {
    pub declaration: String,
    /// What the caller passes.
    pub argument: &'static str,
}

impl Parameter {
    pub fn is_receiver(&self) -> bool {
        self.declaration.ends_with("self")
    }
}

/// Nodes of one sort can stand in for each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Statement,
    Expression(Ty),
}

#[derive(Clone)]
pub struct Node {
    pub sort: Sort,
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub enum Part {
    Text(String),
    Node(Node),
}

impl Node {
    pub fn text(sort: Sort, text: impl Into<String>) -> Node {
        Node { sort, parts: vec![Part::Text(text.into())] }
    }

    pub fn simplest(ty: Ty, number: u32) -> Node {
        // With a suffix, so that no body depends on the fallback to `i32`.
        let suffix = if matches!(ty, Ty::Num | Ty::Tuple | Ty::Array) { "u32" } else { "" };
        let text = ty.simplest().replace('@', &format!("{number}{suffix}"));
        Node::text(Sort::Expression(ty), text)
    }

    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.parts.iter().filter_map(|part| match part {
            Part::Node(node) => Some(node),
            Part::Text(_) => None,
        })
    }
}
