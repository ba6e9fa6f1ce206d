//! Turns a body into source code, with few more parentheses than a person would write.

use crate::body::{Body, Node, Part, Sort};
use crate::items;
use crate::ty::Ty;

/// The two ways to compile a body.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Native,
    Macro,
}

impl Side {
    /// What a program needs at its top, for its modules to import.
    pub fn preamble(self) -> &'static str {
        match self {
            Side::Macro => "use coro_core::{async_fn, await_task, yield_now};\nuse prelude::*;\n",
            Side::Native => {
                "macro_rules! await_task { ($future:expr) => { $future.await }; }\n\
                 macro_rules! yield_now { () => { pause().await }; }\n\
                 use prelude::*;\n"
            }
        }
    }
}

/// The function, inside an `impl` if it is a method.
pub fn function(body: &Body, side: Side) -> String {
    let keyword = if side == Side::Native { "async " } else { "#[async_fn]\n" };
    let parameters: Vec<_> = body.parameters.iter().map(|p| p.declaration.as_str()).collect();
    let returns = match body.returns.spelling() {
        Some(spelling) if body.returns != Ty::Unit => format!(" -> {spelling}"),
        _ => String::new(),
    };
    let mut text =
        format!("{keyword}fn body({}){returns} {}", parameters.join(", "), node(&body.block));
    if is_method(body) {
        text = format!("struct Host {{ item: Loud, count: u32 }}\nimpl Host {{\n{text}\n}}");
    }
    indent(&text)
}

/// The function, the items that it uses, and a `main` that runs it in every scenario.
pub fn module(body: &Body, side: Side) -> String {
    let arguments: Vec<_> = body.parameters.iter().map(|parameter| parameter.argument).collect();
    let owner = if is_method(body) { "Host::" } else { "" };
    let call = format!("{owner}body({})", arguments.join(", "));
    let source = format!(
        "{}\npub fn main() {{\n    explore(|lent| Box::pin({call}));\n}}\n",
        function(body, side)
    );
    format!("// Edition: {}\n{}", body.edition, items::define(&body.topics, source))
}

fn is_method(body: &Body) -> bool {
    body.parameters.iter().any(|parameter| parameter.is_receiver())
}

pub fn node(parent: &Node) -> String {
    let mut text = String::new();
    for (index, part) in parent.parts.iter().enumerate() {
        match part {
            Part::Text(piece) => text += piece,
            Part::Node(child) if child.sort == Sort::Statement => text += &(node(child) + "\n"),
            Part::Node(child) => {
                let after = match parent.parts.get(index + 1) {
                    Some(Part::Text(after)) => after.as_str(),
                    _ => "",
                };
                let child = node(child);
                let is_whole = parent.parts.len() == 1;
                match !is_whole && needs_parentheses(&text, &child, after) {
                    true => text += &format!("({child})"),
                    false => text += &child,
                }
            }
        }
    }
    text
}

fn needs_parentheses(before: &str, expression: &str, after: &str) -> bool {
    let operand = expression.trim_start_matches("&mut ").trim_start_matches(['&', '*', '!']);
    if is_one_term(operand) {
        return operand != expression && after.starts_with(['.', '[', '(', '?']);
    }
    let before = before.trim_end();
    let is_opened = before.is_empty()
        || before.ends_with(['(', '[', '{', '}', ',', ';', ':'])
        || [" =", "+=", "^=", "=>", "return"].iter().any(|opener| before.ends_with(opener));
    let is_closed = after.trim_start().starts_with([')', ']', '}', ',', ';']);
    let is_condition =
        before.ends_with("if") && (after.starts_with(" {") || after.starts_with(" =>"));
    !(is_opened && is_closed || is_condition)
}

/// Templates put spaces around every binary operator and after every keyword.
fn is_one_term(expression: &str) -> bool {
    let mut depth = 0;
    expression.chars().all(|c| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        depth > 0 || !" {|".contains(c)
    })
}

/// Starts a line after each `; `, so an array's length is written `[x;3]`.
fn indent(text: &str) -> String {
    let mut depth = 0;
    let mut indented = String::new();
    for line in text.replace("; ", ";\n").lines().map(str::trim).filter(|line| !line.is_empty()) {
        depth -= usize::from(line.starts_with('}'));
        indented += &format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    indented
}
