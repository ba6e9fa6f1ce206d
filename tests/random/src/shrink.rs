//! Reduces a body to a small one with the same verdict.
//!
//! Edits know nothing of scopes or borrows. One that breaks the body changes its verdict, and so
//! is thrown away.

use std::collections::HashSet;

use anyhow::Result;

use crate::body::{Body, Node, Part, Sort};
use crate::judge::{Judge, Verdict};
use crate::print;

/// How many candidates are compiled at a time.
const ROUND: usize = 24;

pub struct Judged {
    pub body: Body,
    pub verdict: Verdict,
}

/// An edit's place and kind, by which it is known again after other edits.
type Key = String;

struct Edit<T> {
    key: Key,
    result: T,
}

pub fn shrink(judge: &Judge, mut best: Judged) -> Result<Judged> {
    // An edit that failed will probably fail again, so it waits until no new ones are left.
    let mut failed = HashSet::new();
    let mut shrank = false;
    loop {
        let mut edits = edits(&best.body);
        edits.retain(|edit| !failed.contains(&edit.key) && size(&edit.result) < size(&best.body));
        edits.sort_by_cached_key(|edit| size(&edit.result));
        edits.truncate(ROUND);
        if edits.is_empty() {
            if !std::mem::take(&mut shrank) {
                return Ok(best);
            }
            failed.clear();
            continue;
        }
        let (keys, bodies): (Vec<_>, Vec<_>) =
            edits.into_iter().map(|edit| (edit.key, edit.result)).unzip();
        let verdicts = judge.verdicts(&bodies)?;
        for ((key, body), verdict) in keys.into_iter().zip(bodies).zip(verdicts) {
            if verdict.class != best.verdict.class {
                failed.insert(key);
            } else if size(&body) < size(&best.body) {
                best = Judged { body, verdict };
                shrank = true;
            }
        }
    }
}

fn size(body: &Body) -> usize {
    print::function(body).split_whitespace().map(str::len).sum()
}

fn edits(body: &Body) -> Vec<Edit<Body>> {
    let with_block =
        |Edit { key, result }| Edit { key, result: Body { block: result, ..body.clone() } };
    let mut edits: Vec<_> = edits_inside(&body.block).into_iter().map(with_block).collect();
    for (index, parameter) in body.parameters.iter().enumerate() {
        let mut result = body.clone();
        result.parameters.remove(index);
        edits.push(Edit { key: parameter.declaration.clone(), result });
    }
    edits
}

/// Every copy of `node` in which one descendant is replaced.
fn edits_inside(node: &Node) -> Vec<Edit<Node>> {
    let mut edits = Vec::new();
    for (index, part) in node.parts.iter().enumerate() {
        let Part::Node(child) = part else { continue };
        let replaced = replacements(child).into_iter().map(|result| Edit {
            key: format!("{index} {} {}", print::node(child), print::node(&result)),
            result,
        });
        for Edit { key, result: new_child } in replaced.chain(edits_inside(child)) {
            let mut result = node.clone();
            result.parts[index] = Part::Node(new_child);
            edits.push(Edit { key, result });
        }
    }
    edits
}

fn replacements(node: &Node) -> Vec<Node> {
    let mut replacements = nearest(node, node.sort);
    match node.sort {
        Sort::Expression(ty) => replacements.push(Node::simplest(ty, 0)),
        Sort::Statement => {
            let statement = |parts| Node { sort: Sort::Statement, parts };
            let unwrapped = statement(replacements.iter().cloned().map(Part::Node).collect());
            replacements.extend([
                unwrapped,
                statement(Vec::new()),
                Node::text(node.sort, "yield_now!();"),
            ]);
            for operand in operands(node).chain(operands(node).flat_map(operands)) {
                replacements
                    .push(statement(vec![Part::Node(operand.clone()), Part::Text(";".into())]));
            }
        }
    }
    replacements
}

fn operands(node: &Node) -> impl Iterator<Item = &Node> {
    node.children().filter(|child| child.sort != Sort::Statement)
}

/// The outermost descendants of that sort.
fn nearest(node: &Node, sort: Sort) -> Vec<Node> {
    let within =
        |child: &Node| if child.sort == sort { vec![child.clone()] } else { nearest(child, sort) };
    node.children().flat_map(within).collect()
}
