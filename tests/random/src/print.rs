//! Turns a body into source code, with few more parentheses than a person would write.

use crate::body::{Body, Node, Part, Sort};
use crate::form::Form;
use crate::items;
use crate::ty::Ty;

/// The two ways to compile a body.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Native,
    Macro,
}

const NATIVE: &str = "\
#![feature(async_iterator, coroutines, coroutine_trait, gen_blocks, stmt_expr_attributes)]
use coro_native::{async_fn, generator, yield_value};
use std::{async_iter::AsyncIterator as Stream, ops::{Coroutine, CoroutineState}};
macro_rules! await_task { ($future:expr) => { $future.await }; }
macro_rules! yield_now { () => { pause().await }; }
";

const MACRO: &str = "\
use coro_core::{async_fn, await_task, generator, yield_now, yield_value};
use coro_core::{Coroutine, CoroutineState, stream::Stream};
";

/// The trait has another path on each side, so `resume` cannot be in the prelude.
const SHARED: &str = "\
use coro_core::wait_until;
use prelude::*;
fn resume<M: Coroutine<R, Yield: Item>, R>(machine: std::pin::Pin<&mut M>, input: R) -> std::task::Poll<M::Return> {
    resumed(machine.resume(input))
}
fn resumed<T>(state: CoroutineState<impl Item, T>) -> std::task::Poll<T> {
    match state {
        CoroutineState::Yielded(item) => yielded(item),
        CoroutineState::Complete(result) => result.into(),
    }
}
";

const CONTEXTS: &str = "#[context] link: &mut Link, #[context] event: Event<'_>";

/// Native is passed a handle to each context, which the driver points at the new one before each step.
fn with_explicit_contexts(source: &str) -> String {
    let source = source.replace("fn relay(", "fn relay (").replace("relay(", "relay(link, event, ");
    source.replace(CONTEXTS, "mut link: Current<Link>, event: Current<Event<'static>>")
}

impl Side {
    /// What a program needs at its top, for its modules to import.
    pub fn preamble(self) -> String {
        [if self == Side::Native { NATIVE } else { MACRO }, SHARED].concat()
    }
}

/// The function, inside an `impl` if it is a method.
pub fn function(body: &Body) -> String {
    let input = body.input.iter().map(|input| format!("#[resume] {input}"));
    let parameters = body.parameters.iter().map(|parameter| parameter.declaration.clone());
    let contexts = body.has_contexts().then(|| CONTEXTS.to_owned());
    let parameters = Vec::from_iter(parameters.chain(input).chain(contexts)).join(", ");
    let returns = match body.returns.spelling() {
        Some(spelling) if body.returns != Ty::Unit => format!(" -> {spelling}"),
        _ => String::new(),
    };
    let mut block = node(&body.block);
    if let Some(item) = body.yields.filter(|_| !body.form.awaits()) {
        block = without_awaits(block, item);
    }
    if body.is_async {
        block = with_postfix_awaits(block);
    }
    let keyword = if body.is_async { "async " } else { "" };
    let mut text = format!("{}\n{keyword}fn body({parameters}){returns} {block}", attribute(body));
    if is_method(body) {
        text = format!("struct Host {{ item: Loud, count: u32 }}\nimpl Host {{\n{text}\n}}");
    }
    indent(&text)
}

fn attribute(body: &Body) -> String {
    let name = if body.form.awaits() { "async_fn" } else { "generator" };
    let item = body.yields.and_then(Ty::spelling).map(|item| item.replace('&', "&'static "));
    let yields = item.map(|item| format!("yields = {item}"));
    let resumes = body.input.as_ref().map(|_| "resumes = Loud".to_owned());
    let mut arguments = Vec::from_iter(yields.into_iter().chain(resumes));
    arguments.extend(body.words().map(str::to_owned));
    format!("#[{name}({})]", arguments.join(", "))
}

/// So that every template serves a generator too, an await becomes a call that holds the future
/// across a yield and then runs it.
fn without_awaits(block: String, item: Ty) -> String {
    let suspension = format!("yield_value!({})", node(&Node::simplest(item, 0)));
    let block = replace_awaits(block, |future| format!("run_after({future}, {suspension})"));
    block.replace("yield_now!()", &format!("drop({suspension})"))
}

fn with_postfix_awaits(block: String) -> String {
    replace_awaits(block, |future| match needs_parentheses("", future, ".await") {
        true => format!("({future}).await"),
        false => format!("{future}.await"),
    })
}

fn replace_awaits(mut block: String, replacement: impl Fn(&str) -> String) -> String {
    const AWAIT: &str = "await_task!(";
    while let Some(start) = block.rfind(AWAIT) {
        let mut depth = 0;
        let length = block[start..].find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ')' && depth == 0
        });
        let end = start + length.expect("parentheses match");
        block.replace_range(start..=end, &replacement(&block[start + AWAIT.len()..end]));
    }
    block
}

/// The function, the items that it uses, and a `main` that runs it in every scenario.
pub fn module(body: &Body, side: Side) -> String {
    let mut arguments = Vec::from_iter(body.parameters.iter().map(|parameter| parameter.argument));
    let is_explicit = body.has_contexts() && side == Side::Native;
    arguments.extend(is_explicit.then_some("LINK, EVENT"));
    let owner = if is_method(body) { "Host::" } else { "" };
    let call = format!("{owner}body({})", arguments.join(", "));
    let is_lent = body.has_contexts() && side == Side::Macro;
    let step = match body.form {
        Form::Future if is_lent => "lend(|context| machine.poll_with(cx, context))",
        Form::Generator if is_lent => "lend(|context| resumed(machine.resume_with((), context)))",
        Form::Coroutine if is_lent => {
            "lend(|context| resumed(machine.resume_with(loud(120), context)))"
        }
        Form::Future => "Future::poll(machine, cx)",
        Form::Generator if body.unpin && body.returns == Ty::Unit => {
            "next(Iterator::next(machine.get_mut()).into())"
        }
        Form::Generator => "resume(machine, ())",
        Form::Coroutine => "resume(machine, loud(120))",
        Form::Stream => "next(Stream::poll_next(machine, cx))",
    };
    let step = if is_explicit { format!("point_at_new(|| {step})") } else { step.to_owned() };
    // The prelude has a function for each word, which makes use of what the word promises.
    let words = body.words().filter(|_| side == Side::Macro);
    let between =
        words.fold("machine".to_owned(), |machine, word| format!("use_{word}({machine})"));
    let source = format!(
        "{}\npub fn main() {{\n    explore(|lent| drive({call}, |machine| {between}, |machine, cx| {step}));\n}}\n",
        function(body)
    );
    let source = items::define(&body.topics, source);
    let source = if is_explicit { with_explicit_contexts(&source) } else { source };
    format!("// Edition: {}\n{source}", body.edition)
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
