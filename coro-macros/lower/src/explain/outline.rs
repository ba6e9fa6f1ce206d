//! The arms with the user's own expressions, and none of what is only there for rustc.

use std::collections::{BTreeMap, BTreeSet};

use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Stmt, parse_quote};

use super::locals::Locals;
use super::stages::{Lister, numbered_names};
use crate::compile::Compiled;
use crate::compose::{self, Composition};
use crate::ir::{self, Access, Context, LocalId, Node, Origin, Target, WaitKind, Walk};
use crate::p1_desugar::ITEM_BLOCK;
use crate::p5_normalise::PointKind;
use crate::p6_cut::Arm;
use crate::signature::Signature;
use crate::syntax::imports::HIDDEN_LOCAL;
use crate::syntax::tokens::{count_word, last_name};

/// Calls that give one operand back, and only check it or its type.
const CHECKS: [&str; 9] = [
    "assigned_constant",
    "constructed",
    "consumed",
    "destructured",
    "promoted",
    "same_type",
    "scalar",
    "scalar_place",
    "temporary",
];

pub struct Outliner<'a> {
    compiled: &'a Compiled,
    locals: &'a Locals<'a>,
    cx: &'a Context,
    lister: Lister<'a>,
    /// The locals that hold nothing but a type.
    pub hidden: BTreeSet<LocalId>,
    /// The expression that each generated local gets its value from.
    pub held: BTreeMap<LocalId, Expr>,
    /// The current arm's output or input, and what stands for it.
    resumed: Option<(LocalId, Expr)>,
    closure_depth: usize,
    /// The names of the contexts, or `_` for one that is only passed on.
    contexts: Vec<Expr>,
}

impl<'a> Outliner<'a> {
    pub fn new(
        compiled: &'a Compiled,
        locals: &'a Locals<'a>,
        signature: &Signature,
        cx: &'a Context,
    ) -> Self {
        // A state has one child at most, and an output is used up before the next.
        let is_numbered = |local: &LocalId| {
            !matches!(cx[*local].origin, Origin::Child | Origin::Output)
                && locals.original(*local) == *local
        };
        let mut names =
            numbered_names(compiled.storage.names.keys().copied().filter(is_numbered), cx);
        for (&rebound, parameter) in &locals.built.rebound {
            names.extend(names.get(parameter).cloned().map(|name| (rebound, name)));
        }
        let targets = compiled.cut.arms.iter().map(|arm| arm.target);
        let targets = targets.zip(compiled.generated.variants.iter().cloned()).collect();
        let (hidden, held) = Default::default();
        let lister = Lister::new(cx, names, targets);
        let contexts = Vec::from_iter(signature.context_params().iter().map(|param| {
            if param.pattern.is_some() { parse_quote!(_) } else { ir::path(param.name.clone()) }
        }));
        Self {
            compiled,
            locals,
            cx,
            lister,
            hidden,
            held,
            resumed: None,
            closure_depth: 0,
            contexts,
        }
    }

    pub fn name(&self, local: LocalId) -> Ident {
        self.lister.name(local)
    }

    /// `match state { .. }`
    pub fn dispatch(&mut self) -> Expr {
        let arms = self.compiled.cut.arms.iter().map(|arm| {
            let name = self.lister.target(arm.target);
            (parse_quote!(#name), ir::block_expr(self.arm(arm)))
        });
        ir::match_expr(parse_quote!(state), Vec::from_iter(arms))
    }

    fn arm(&mut self, arm: &Arm) -> Block {
        let mut block = ir::block(arm.stmts.clone());
        let (output, value): (_, Option<Expr>) = match &arm.kind {
            PointKind::Await { output, .. } => {
                let contexts = &self.contexts;
                (*output, Some(parse_quote!(ready!(child.poll(cx #(, #contexts)*)))))
            }
            PointKind::Yield { output, .. } => (*output, output.map(|_| parse_quote!(cx.input()))),
            _ => (None, None),
        };
        // Anywhere but at the head of the first statement, it would seem to happen later than it does.
        let comes_first = |output: &LocalId| {
            let first = block.stmts.first().and_then(|stmt| match stmt {
                Stmt::Local(local) => Some(&*local.init.as_ref()?.expr),
                Stmt::Expr(Expr::If(branch), _) => Some(&*branch.cond),
                Stmt::Expr(Expr::Match(branch), _) => Some(&*branch.expr),
                Stmt::Expr(expr, _) => Some(expr),
                _ => None,
            });
            first.is_some_and(|first| self.cx.locals_in(first).contains(output))
        };
        let mut head = Vec::from_iter(self.end(&arm.ends));
        self.resumed = output.filter(comes_first).zip(value.clone());
        if let Some(value) = value.filter(|_| self.resumed.is_none()) {
            let name = output.map(|output| self.name(output)).into_iter();
            head.push(parse_quote!(#(let #name =)* #value;));
        }
        self.block(&mut block);
        block.stmts.splice(..0, head);
        self.finished(block)
    }

    /// Turns the markers that are left into Rust.
    fn finished(&mut self, block: Block) -> Block {
        let mut block = self.lister.list(block);
        ShortPaths.visit_block_mut(&mut block);
        block
    }

    fn end(&self, locals: &[LocalId]) -> Option<Stmt> {
        let may_drop = |local: &LocalId| {
            !self.hidden.contains(local)
                && !self.cx[*local].hint.is_copy()
                && !self.is_used_up(*local)
        };
        self.lister.ends(&Vec::from_iter(locals.iter().copied().filter(may_drop)))
    }

    /// A temporary that has a slot only in case a method borrows it, where the method's name says it does not.
    fn is_used_up(&self, local: LocalId) -> bool {
        self.cx[local].origin == Origin::Temporary && self.locals.is_never_kept(local)
    }

    fn goto(&self, target: Target, ends: &[LocalId]) -> Expr {
        let Compiled { cut, .. } = self.compiled;
        let (name, mut stmts) = (self.lister.target(target), Vec::from_iter(self.end(ends)));
        let PointKind::Yield { wait, .. } = &cut.arms[cut.index_of(target)].kind else {
            stmts.push(parse_quote!(goto(#name);));
            return ir::spliced(stmts);
        };
        stmts.push(parse_quote!(state = #name;));
        if wait.kind != WaitKind::Value {
            stmts.push(parse_quote!(cx.waker().wake_by_ref();));
        }
        stmts.push(parse_quote!(return Pending;));
        ir::spliced(stmts)
    }

    /// `join!` and `select!` are shown as one call on their branches.
    fn child(&self, child: LocalId, operand: Expr) -> Expr {
        let composed = self.compiled.cut.arms.iter().find_map(|arm| match &arm.kind {
            PointKind::Await { wait, child: awaited, .. } if *awaited == child => Some(wait),
            _ => None,
        });
        let is_macro = |wait: &&ir::Wait| {
            wait.awaited == wait.source.text && Composition::named(&wait.subject).is_some()
        };
        let Some(wait) = composed.filter(is_macro) else { return operand };
        let futures = self.cx.free_locals(&operand).into_iter().map(|local| self.name(local));
        let function = format_ident!("{}", wait.subject);
        parse_quote!(#function(#(#futures),*))
    }

    /// Which of these items of `coro_core::machine` it calls.
    fn callee_among(&self, expr: &Expr, items: &[&'static str]) -> Option<&'static str> {
        let Expr::Call(call) = expr else { return None };
        let Expr::Path(callee) = &*call.func else { return None };
        let name = last_name(&callee.path);
        let item = *items.iter().find(|item| **item == name)?;
        (callee.to_token_stream().to_string() == self.cx.runtime(item).to_string()).then_some(item)
    }

    fn only_infers(&self, expr: &Expr) -> bool {
        matches!(self.cx.node(expr), Some(Node::Proof))
            || self.callee_among(expr, &["infer_from"]).is_some()
    }

    fn note_value(&mut self, local: LocalId, value: &Expr) {
        let is_generated = matches!(self.cx[local].origin, Origin::Temporary | Origin::Operand);
        let is_output = self
            .resumed
            .as_ref()
            .is_some_and(|(output, _)| self.cx.locals_in(value).contains(output));
        if is_generated && !is_output {
            let mut block = ir::block(vec![Stmt::Expr(value.clone(), None)]);
            self.block(&mut block);
            let value = ir::sequence(self.finished(block).stmts);
            self.held.insert(local, value);
        }
    }
}

impl Walk for Outliner<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, _: Access) {
        let node = self.cx.node(expr);
        if matches!(node, Some(Node::Temporary(ir::Temporary { local: Some(local), .. })) if self.is_used_up(*local))
        {
            *expr = ir::take_operands(expr).remove(0);
            return self.expr(expr, Access::Value);
        }
        if let (Some(Node::Temporary(ir::Temporary { local: Some(local), .. })), Some(value)) =
            (node, ir::operand_of(expr))
            && !self.held.contains_key(local)
        {
            self.note_value(*local, value);
        }
        if matches!(node, Some(Node::Unknown(_))) {
            return;
        }
        if let Expr::Call(call) = expr
            && matches!(
                compose::item_in(&call.func),
                Some("branch" | "matching_branch" | "part" | "try_part")
            )
        {
            *expr = ir::take_operands(expr).remove(1);
            return self.expr(expr, Access::Value);
        }
        if let Some(check) = self.callee_among(expr, &CHECKS) {
            let index = usize::from(check == "same_type");
            *expr = ir::take_operands(expr).remove(index);
            return self.expr(expr, Access::Value);
        }
        let is_closure = matches!(expr, Expr::Async(_) | Expr::Closure(_));
        self.closure_depth += usize::from(is_closure);
        ir::walk_expr(self, expr);
        self.closure_depth -= usize::from(is_closure);
        *expr = match (node, &mut *expr) {
            (Some(&Node::Start(child)), _) => {
                let future = self.child(child, ir::take_operands(expr).remove(0));
                parse_quote!(child = #future)
            }
            (Some(&Node::Iterate(iter)), _) => {
                let iterable = ir::take_operands(expr).remove(0);
                ir::assign(ir::path(self.name(iter)), ir::call(quote!(into_iter), [iterable]))
            }
            (Some(Node::Next), _) => {
                let iter = ir::operand_of(expr).and_then(|iter| ir::borrowed_local(iter, self.cx));
                let iter = iter.map(|iter| self.name(iter));
                parse_quote!(#iter.next())
            }
            (Some(Node::Send), _) => ir::method_call(
                parse_quote!(cx),
                "send",
                proc_macro2::Span::call_site(),
                ir::take_operands(expr),
            ),
            (Some(Node::Receiver), _) => {
                let mut call = ir::take_operands(expr).remove(0);
                if let Expr::MethodCall(call) = &mut call {
                    call.args = parse_quote!(..);
                }
                ir::call(quote!(receiver_of), [call])
            }
            (Some(Node::Input), _) => parse_quote!(cx.input()),
            (Some(Node::End(locals)), _) => ir::spliced(Vec::from_iter(self.end(locals))),
            (Some(Node::Goto { target, ends }), _) => self.goto(*target, ends),
            (None, Expr::Return(exit)) if self.closure_depth == 0 => {
                let value = exit.expr.take().map_or_else(ir::unit, |value| *value);
                exit.expr = Some(Box::new(ir::call(quote!(Ready), [value])));
                return;
            }
            (None, Expr::Struct(compared))
                if is_generated(&compared.path) && last_name(&compared.path) == "Compared" =>
            {
                ir::take(&mut compared.fields[0].expr)
            }
            (Some(Node::Local(mention)), _) => match &self.resumed {
                Some((output, value)) if mention.local == *output => value.clone(),
                _ => return,
            },
            (None, Expr::Field(field))
                if matches!(&field.member, syn::Member::Named(name) if name == "receiver")
                    && !self.cx.names.is_written(|word| word == "receiver") =>
            {
                ir::take(&mut field.base)
            }
            _ => return,
        };
    }

    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts) {
            match &stmt {
                Stmt::Expr(expr, _) if self.only_infers(expr) || is_proof_of_imports(expr) => {
                    continue;
                }
                Stmt::Local(syn::Local { pat, init: Some(init), .. }) => {
                    let bound =
                        Vec::from_iter(self.cx.bindings(pat).iter().map(|binding| binding.local));
                    if self.only_infers(&init.expr) {
                        self.hidden.extend(bound);
                        continue;
                    }
                    if let [only] = bound[..] {
                        if self.locals.original(only) != only {
                            continue;
                        }
                        self.note_value(only, &init.expr);
                    }
                }
                _ => {}
            }
            self.stmt(&mut stmt);
            block.stmts.push(stmt);
        }
    }
}

fn is_proof_of_imports(expr: &Expr) -> bool {
    matches!(expr, Expr::Verbatim(proof) if count_word(proof.clone(), HIDDEN_LOCAL) > 0 || proof.to_string().starts_with(ITEM_BLOCK))
}

fn is_generated(path: &syn::Path) -> bool {
    let [root, second, ..] = Vec::from_iter(path.segments.iter().map(|segment| &segment.ident))[..]
    else {
        return false;
    };
    root.span().source_text().is_none()
        || root == "__machine"
        || (root == "coro_core" && second == "machine")
}

/// Writes `Some` and `Left` for the paths that the passes have to spell in full.
struct ShortPaths;

impl VisitMut for ShortPaths {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        if is_generated(path) {
            path.leading_colon = None;
            path.segments = path.segments.pop().into_iter().collect();
        }
    }
}
