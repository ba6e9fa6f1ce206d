//! The arms of a machine by value. A local stays a local, and moves into the next variant.
//!
//! ```text
//! yield_now!();  →  *state = State::AfterYield { total }; cx.waker().wake_by_ref(); return Pending;
//! ```

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use quote::{format_ident, quote};
use syn::{Block, Expr, Pat, Stmt, Type, parse_quote};

use super::{GeneratedNames, Plan, prove_rest_drops_silently, restore_block};
use crate::ir::{self, Access, Context, LocalId, Node, Origin, Target, Walk, pattern, spliced};
use crate::p5_normalise::PointKind;
use crate::p6_cut::Cut;
use crate::syntax::source::{as_written, locate};
use crate::syntax::tokens::first_span;

pub fn respell_by_value(
    plan: &Plan<'_>,
    movable: &BTreeSet<LocalId>,
    cx: &mut Context,
) -> Vec<Block> {
    let mut speller = Speller {
        plan,
        movable,
        cx,
        types: BTreeMap::new(),
        assigned: BTreeSet::new(),
        closure_depth: 0,
    };
    let arms = plan.cut.arms.iter().zip(&plan.storage.entries).map(|(arm, entry)| {
        let mut block = ir::block(arm.stmts.clone());
        speller.block(&mut block);
        // A local that has no value yet is not in the variant. If this arm assigns to it, the arm
        // has to declare it again.
        let assigned = std::mem::take(&mut speller.assigned);
        let is_missing = |local: &&LocalId| assigned.contains(local) && !entry.held.contains(local);
        let missing = plan.cut.drop_order.iter().filter(is_missing);
        let declarations =
            Vec::from_iter(missing.flat_map(|&local| speller.declare(local, &entry.held)));
        let for_dead_code = entry.only_in_dead_code.iter();
        let for_dead_code = for_dead_code.flat_map(|&local| speller.declare_for_dead_code(local));
        block.stmts.splice(..0, declarations.into_iter().chain(for_dead_code));
        plan.generated.finish_arm(&mut block);
        restore_block(&mut block, &plan.storage.names, speller.cx);
        block
    });
    arms.collect()
}

impl Plan<'_> {
    /// Dead code may name a local that the state does not hold. This variable never has a value,
    /// and only carries that local's type from one arm to the other.
    pub fn type_carrier(&self, local: LocalId, cx: &Context) -> syn::Ident {
        format_ident!("type_of_{}", self.storage.name(local, cx), span = Span::mixed_site())
    }
}

struct Speller<'a> {
    plan: &'a Plan<'a>,
    movable: &'a BTreeSet<LocalId>,
    cx: &'a mut Context,
    /// The types of the locals that are declared without a value.
    types: BTreeMap<LocalId, Type>,
    /// The kept locals that the current arm assigns, and does not bind itself.
    assigned: BTreeSet<LocalId>,
    closure_depth: usize,
}

impl Speller<'_> {
    fn name(&self, local: LocalId) -> syn::Ident {
        self.plan.storage.name(local, self.cx)
    }

    /// `let local;`, followed by `let newer = newer;` for each newer local, so that those still
    /// drop first.
    fn declare(&self, local: LocalId, held: &[LocalId]) -> Vec<Stmt> {
        let (name, ty) = (self.name(local), self.types.get(&local).into_iter());
        let mutability = self.cx[local].is_mutable.then(|| quote!(mut));
        let newer = self
            .plan
            .cut
            .drop_order
            .iter()
            .skip_while(|other| **other != local)
            .filter(|other| held.contains(other) && self.cx.options.is_by_value());
        let newer = newer
            .filter(|other| self.cx[**other].origin != Origin::Child)
            .map(|other| self.rebind(*other));
        [parse_quote!(let #mutability #name #(: #ty)*;)].into_iter().chain(newer).collect()
    }

    /// rustc infers types from the code after `loop {}`, but does not ask that it has values to move.
    fn declare_for_dead_code(&self, local: LocalId) -> Vec<Stmt> {
        let (name, carrier) = (self.name(local), self.plan.type_carrier(local, self.cx));
        parse_quote!(let mut #name; if false { loop {} #name = #carrier; })
    }

    /// The declarations of the assigned locals that are newer than one of `older`. They go right
    /// after that one's binding. At the top of the arm they would be older, and would drop in the
    /// wrong order in a panic.
    fn declare_within(&mut self, older: &[LocalId]) -> Vec<Stmt> {
        let Cut { ranges, drop_order, .. } = self.plan.cut;
        let position = |local: &LocalId| drop_order.iter().position(|other| other == local);
        // A range starts at the first use, so within one scope only the declarations tell the order.
        let is_newer =
            |inner: &LocalId, outer: &LocalId| match (ranges.get(inner), ranges.get(outer)) {
                (Some(new), Some(old)) if new.end == old.end => position(outer) < position(inner),
                (Some(new), Some(old)) => old.start < new.start && new.end < old.end,
                _ => false,
            };
        let is_within = |local: &LocalId| {
            !self.cx[*local].hint.is_copy() && older.iter().any(|outer| is_newer(local, outer))
        };
        let mut inner = Vec::from_iter(self.assigned.extract_if(.., is_within));
        inner.sort_by_key(position);
        inner.into_iter().flat_map(|local| self.declare(local, &[])).collect()
    }

    fn bound_by(&self, pattern: &Pat) -> Vec<LocalId> {
        self.cx.bindings(pattern).iter().map(|binding| binding.local).collect()
    }

    fn declare_in_branches(&mut self, expr: &mut Expr) {
        match expr {
            Expr::If(branch) => {
                let links = ir::links(&mut branch.cond).into_iter();
                let older = Vec::from_iter(links.flat_map(|link| match link {
                    Expr::Let(link) => self.bound_by(&link.pat),
                    _ => Vec::new(),
                }));
                branch.then_branch.stmts.splice(..0, self.declare_within(&older));
            }
            Expr::Match(branch) => {
                for arm in &mut branch.arms {
                    if let Expr::Block(body) = &mut *arm.body {
                        body.block.stmts.splice(..0, self.declare_within(&self.bound_by(&arm.pat)));
                    }
                }
            }
            _ => {}
        }
    }

    fn rebind(&self, local: LocalId) -> Stmt {
        let name = self.name(local);
        parse_quote!(let mut #name = #name;)
    }

    fn proved(&self, local: LocalId, value: Expr) -> Expr {
        if self.movable.contains(&local) {
            ir::call(self.cx.runtime("movable"), [value])
        } else {
            value
        }
    }

    fn assign(&mut self, local: LocalId, marker: &mut Expr) -> Expr {
        self.assigned.insert(local);
        let (name, value) =
            (self.name(local), self.proved(local, ir::take_operands(marker).remove(0)));
        ir::assign(ir::path(name), value)
    }

    fn goto(&self, target: Target) -> Expr {
        let Plan { cut, storage, generated, .. } = self.plan;
        let index = cut.index_of(target);
        let (kind, variant) = (self.plan.kind(target), &generated.variants[index]);
        let fields = storage.entries[index].held.iter().rev().map(|local| self.name(*local));
        let fields = (fields.len() > 0).then(|| quote!({ #(#fields),* }));
        let GeneratedNames { state, next, state_type, label_type, .. } = generated;
        let change = if kind.is_label() {
            let goto = self.cx.runtime("Goto");
            quote!(#next = #goto(#label_type::#variant #fields);)
        } else {
            quote!(*#state = #state_type::#variant #fields;)
        };
        let has_labels = cut.arms.iter().any(|arm| arm.kind.is_label());
        let poll = &generated.poll;
        let leave = match kind {
            PointKind::Await { .. } if has_labels => quote!(continue #poll;),
            _ => generated.leave(kind, self.cx),
        };
        let types = storage.entries[index].only_in_dead_code.iter().map(|&local| {
            let (name, carrier) = (self.name(local), self.plan.type_carrier(local, self.cx));
            parse_quote!(if false { loop {} #carrier = #name; })
        });
        spliced(types.chain(generated.jump(kind, quote!(#change #leave))).collect())
    }
}

impl Walk for Speller<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, access: Access) {
        let is_closure = matches!(expr, Expr::Async(_) | Expr::Closure(_));
        self.closure_depth += usize::from(is_closure);
        ir::walk_expr(self, expr);
        self.closure_depth -= usize::from(is_closure);
        self.declare_in_branches(expr);
        if let Expr::Struct(literal) = expr
            && let Some(Node::Temporary(base)) =
                literal.rest.as_ref().and_then(|it| self.cx.node(&**it))
            && base.is_kept_base
        {
            prove_rest_drops_silently(literal, self.cx);
        }
        *expr = match self.cx.node(expr).cloned() {
            Some(Node::Local(mention))
                if access == Access::Assign && self.types.contains_key(&mention.local) =>
            {
                self.assigned.insert(mention.local);
                return;
            }
            Some(node @ (Node::Send | Node::Input)) => {
                GeneratedNames::exchange(&self.plan.generated.cx, &node, expr)
            }
            Some(Node::Write(local)) => self.assign(local, expr),
            Some(Node::Temporary(ir::Temporary { local: Some(local), .. })) => {
                let (assignment, name) = (self.assign(local, expr), self.name(local));
                parse_quote!((*{ #assignment; &mut #name }))
            }
            Some(Node::AssumeInit(_) | Node::Reserve(_) | Node::StackCopy(_)) => ir::unit(),
            Some(Node::EndWithStatement(_)) => ir::take_operands(expr).remove(0),
            Some(Node::Next) => {
                let iterator = self.cx.runtime("Iterator");
                ir::call(
                    as_written(quote!(#iterator::next), first_span(expr)),
                    ir::take_operands(expr),
                )
            }
            Some(Node::End(locals)) => {
                let drop = self.cx.runtime("drop");
                let dropped = locals
                    .iter()
                    .rev()
                    .filter(|local| !self.cx[**local].hint.is_copy())
                    .map(|local| self.name(*local));
                let drops = locate(quote!(#(#drop(#dropped);)*), first_span(expr));
                spliced(parse_quote!(#drops))
            }
            Some(Node::EndWithBlock(locals)) => {
                spliced(locals.iter().map(|local| self.rebind(*local)).collect())
            }
            Some(Node::Goto { target, .. }) => self.goto(target),
            _ => {
                if let (Expr::Return(exit), 0) = (expr, self.closure_depth) {
                    exit.expr = Some(self.plan.generated.ready(exit.expr.take(), self.cx));
                }
                return;
            }
        };
    }

    fn block(&mut self, block: &mut Block) {
        let bound = Vec::from_iter(block.stmts.iter().map(|stmt| match stmt {
            Stmt::Local(local) if local.init.is_some() => self.bound_by(&local.pat),
            Stmt::Expr(expr, _) => match self.cx.node(expr) {
                Some(&Node::Iterate(iter)) => vec![iter],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }));
        block.stmts.iter_mut().for_each(|stmt| self.stmt(stmt));
        for (index, older) in bound.iter().enumerate().rev() {
            block.stmts.splice(index + 1..index + 1, self.declare_within(older));
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        ir::walk_stmt(self, stmt);
        match stmt {
            Stmt::Expr(expr, _) => {
                let (local, function) = match self.cx.node(expr) {
                    Some(&Node::Start(child)) if self.plan.contexts.is_some() => {
                        (child, [self.cx.runtime("Child"), quote!(::with_context)])
                    }
                    Some(&Node::Start(child)) => (child, [self.cx.runtime("Child"), quote!(::new)]),
                    Some(&Node::Iterate(iter)) => {
                        (iter, [self.cx.runtime("IntoIterator"), quote!(::into_iter)])
                    }
                    _ => return,
                };
                let value = ir::call(
                    as_written(quote!(#(#function)*), first_span(expr)),
                    ir::take_operands(expr),
                );
                let binding = pattern::binding(
                    self.name(local),
                    self.cx[local].is_mutable.then(Default::default),
                );
                *stmt = ir::let_statement(binding, self.proved(local, value));
            }
            Stmt::Local(syn::Local { pat, init, .. }) => {
                let Some(local) = pattern::plain_binding(pat)
                    .and_then(|binding| self.cx.mentioned(&binding.ident))
                    .map(|binding| binding.local)
                else {
                    return;
                };
                match init {
                    Some(init) => *init.expr = self.proved(local, ir::take(&mut init.expr)),
                    None if self.plan.cut.kept.contains(&local) => {
                        self.types.insert(
                            local,
                            if let Pat::Type(typed) = pat {
                                (*typed.ty).clone()
                            } else {
                                parse_quote!(_)
                            },
                        );
                        *stmt = ir::statement(ir::unit());
                    }
                    None => {}
                }
            }
            Stmt::Item(_) | Stmt::Macro(_) => {}
        }
    }
}
