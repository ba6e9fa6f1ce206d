//! Mistakes that are made on purpose, to test that rustc catches them. See `docs/testing.md`.
//!
//! Only a build with `--cfg coro_planted` has this module. There, the variable `CORO_PLANTED` names one
//! mistake, which spoils the output of a pass. The source twin is left out, so that memory safety is seen
//! to rest on the lowered twin alone.

use syn::Stmt;

use crate::ir::{Context, LocalId, Mention, Node, Origin, TypeHint, Usage};
use crate::p5_normalise::{Normalised, Scope, Step};
use crate::p7_storage::{Form, SlotTree, Storage};

fn mistake() -> String {
    std::env::var("CORO_PLANTED").unwrap_or_default()
}

/// Spoils what passes 1 to 4 have found out.
pub fn before_normalise(cx: &mut Context) {
    let (mistake, locals) = (mistake(), Vec::from_iter(cx.local_ids()));
    let older_namesakes = Vec::from_iter(locals.iter().map(|&local| {
        let is_namesake = |older: &&LocalId| **older < local && cx[**older].name == cx[local].name;
        (local, *locals.iter().rfind(is_namesake).unwrap_or(&local))
    }));
    for node in cx.all_nodes_mut() {
        match (mistake.as_str(), node) {
            ("names-mean-the-older-local", Node::Local(Mention { local, .. })) => {
                let found = older_namesakes.iter().find(|(newer, _)| newer == local);
                *local = found.map_or(*local, |(_, older)| *older);
            }
            ("every-use-is-the-last", Node::Local(mention)) => mention.usage = Usage::Last,
            ("no-use-is-the-last", Node::Local(mention)) => mention.usage = Usage::Again,
            ("no-temporary-is-extended", Node::Temporary(temporary)) => {
                temporary.is_extended = false
            }
            _ => {}
        }
    }
    for local in locals {
        match mistake.as_str() {
            "every-type-is-a-number" => cx[local].hint = TypeHint::Scalar,
            "every-type-is-owned" => {
                (cx[local].hint, cx[local].is_owned) = (TypeHint::Unknown, true)
            }
            _ => {}
        }
    }
}

/// Spoils the steps.
pub fn after_normalise(mut normalised: Normalised, cx: &mut Context) -> Normalised {
    let mistake = mistake();
    if mistake == "temporaries-stay-on-the-stack" {
        for node in cx.all_nodes_mut() {
            if let Node::Temporary(temporary) = node {
                temporary.local = None;
            }
        }
    }
    spoil(&mut normalised.steps, &mistake, cx);
    normalised
}

fn spoil(steps: &mut Vec<Step>, mistake: &str, cx: &Context) {
    for step in steps.iter_mut() {
        step.inner_mut().into_iter().for_each(|inner| spoil(inner, mistake, cx));
        if let Step::Scope(scope) = step {
            spoil_scope(scope, mistake);
        }
    }
    let stores_operand = |step: &Step| {
        let Step::Run(Stmt::Local(local)) = step else { return false };
        cx.bindings(&local.pat).iter().any(|binding| cx[binding.local].origin == Origin::Operand)
    };
    let is_call = |step: &Step| matches!(step, Step::Run(Stmt::Expr(call @ (syn::Expr::Call(_) | syn::Expr::MethodCall(_)), _)) if cx.node(call).is_none());
    match mistake {
        "operands-are-read-late" => {
            for index in (1..steps.len()).rev() {
                if stores_operand(&steps[index - 1]) && matches!(steps[index], Step::Scope(_)) {
                    steps.swap(index - 1, index);
                }
            }
        }
        "a-call-runs-twice" => {
            if let Some(index) = steps.iter().position(is_call) {
                steps.insert(index, steps[index].clone());
            }
        }
        "an-assignment-is-lost" => {
            let is_assignment = |step: &Step| matches!(step, Step::Run(Stmt::Expr(expr, _)) if matches!(expr, syn::Expr::Assign(_)) || matches!(cx.node(expr), Some(Node::Write(_))));
            steps.iter().position(is_assignment).map(|index| steps.remove(index));
        }
        _ => {}
    }
}

fn spoil_scope(scope: &mut Scope, mistake: &str) {
    match mistake {
        "locals-drop-oldest-first" => scope.locals.reverse(),
        "inner-locals-outlive-their-block" => {
            for step in &mut scope.steps {
                if let Step::Scope(inner) = step {
                    scope.locals.append(&mut inner.locals);
                }
            }
        }
        "the-oldest-local-ends-early" if scope.locals.len() > 1 && scope.steps.len() > 1 => {
            let steps = Vec::from_iter(scope.steps.drain(..scope.steps.len() - 1));
            let locals = vec![scope.locals.remove(0)];
            let kind = crate::p5_normalise::ScopeKind::Temporary;
            scope.steps.insert(0, Step::Scope(Scope { kind, locals, steps, braces: scope.braces }));
        }
        _ => {}
    }
}

/// No twin checks the layout, so this mistake has to show as a memory error.
pub fn after_storage(mut storage: Storage) -> Storage {
    fn overlap(layout: SlotTree) -> SlotTree {
        match layout {
            SlotTree::And(first, second) | SlotTree::Or(first, second) => {
                SlotTree::Or(overlap(*first).into(), overlap(*second).into())
            }
            tuple @ SlotTree::Tuple(_) => tuple,
        }
    }

    if let Form::InPlace { layout, .. } = &mut storage.form
        && mistake() == "live-slots-overlap"
    {
        *layout = overlap(std::mem::replace(layout, SlotTree::Tuple(Vec::new())));
    }
    storage
}
