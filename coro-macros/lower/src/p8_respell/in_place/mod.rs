//! The arms of a machine in place, and its lowered twin. One speller prints both, so that rustc checks
//! the program that runs. They differ only in the leaves of `leaves.rs`, and where a part moves out of a
//! slot: `calls.rs`, `patterns.rs` and `shadows.rs` leave that to rustc in the twin.

mod arm_order;
mod calls;
mod captures;
mod leaves;
mod macros;
mod move_captures;
mod patterns;
mod scopes;
mod shadows;
mod twin;

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Span;
use quote::quote;
use syn::{Block, Expr, Ident, Pat, Stmt, parse_quote};

use super::{Machine, Vocabulary, restore_block};
use crate::guesses;
use crate::ir::{
    self, Access, Context, LocalId, Mention, Node, Origin, Place, Usage, Walk, pattern, spliced,
};
use crate::p5_normalise::{Normalised, PointKind};
use crate::p7_storage::{Layout, Remainders};
use crate::syntax::imports::{items_of, prove_not_hidden};
use crate::syntax::names::respanned;
use crate::syntax::source::locate;
use crate::syntax::tokens::{count_word, first_span};
use leaves::Leaf;
use macros::Binding;

pub fn respell_in_place(
    machine: &Machine<'_>,
    remainders: &Remainders,
    cx: &mut Context,
) -> Vec<Block> {
    let mut speller = Speller::new(Program::Machine, machine, remainders, cx);
    let arms = machine.cut.arms.iter().map(|arm| {
        let mut block = ir::block(arm.stmts.clone());
        speller.refuse_unbound_locals(&mut block, arm.kind.output());
        speller.block(&mut block);
        block.stmts.insert(0, ir::statement(speller.end(&arm.ends)));
        machine.vocabulary.finish_arm(&mut block);
        restore_block(&mut block, speller.names, speller.cx);
        block
    });
    let mut arms = Vec::from_iter(arms);
    // Nothing else would give these slots a type.
    for slot in std::mem::take(&mut speller.unused_remainders) {
        let typed = speller.leaf(slot, Leaf::Typed(&parse_quote!(())), Span::mixed_site());
        arms[0].stmts.insert(0, ir::statement(typed));
        ir::flatten(&mut arms[0].stmts);
    }
    arms
}

pub fn respell_lowered_twin(
    normalised: &Normalised,
    machine: &Machine<'_>,
    remainders: &Remainders,
    cx: &mut Context,
) -> Block {
    let normalised = arm_order::in_order_of_arms(normalised, cx);
    let mut block = twin::nest(&normalised, machine.storage, cx);
    // The twin has the same code as the arms, so it would repeat their errors.
    let errors = std::mem::take(&mut cx.errors);
    let mut speller = Speller::new(Program::Twin(&normalised.points), machine, remainders, cx);
    speller.block(&mut block);
    restore_block(&mut block, speller.names, speller.cx);
    if !errors.is_empty() {
        cx.errors = errors;
    }
    block
}

/// The slots as a pattern or an expression.
pub fn spell_layout(
    layout: &Layout,
    name: &dyn Fn(LocalId) -> Ident,
    cx: &Context,
) -> proc_macro2::TokenStream {
    match layout {
        Layout::Tuple(locals) => {
            let tuple = ir::tuple(locals.iter().map(|local| ir::path(name(*local))));
            quote!(#tuple)
        }
        Layout::And(first, second) | Layout::Or(first, second) => {
            let kind = cx.runtime(if matches!(layout, Layout::And(..)) { "And" } else { "Or" });
            let (first, second) = (spell_layout(first, name, cx), spell_layout(second, name, cx));
            quote!(#kind(#first, #second))
        }
    }
}

/// Which of the two programs is being printed.
#[derive(Clone, Copy)]
enum Program<'a> {
    Machine,
    /// With the points that the twin awaits at and jumps to.
    Twin(&'a [PointKind]),
}

struct Speller<'a> {
    program: Program<'a>,
    machine: &'a Machine<'a>,
    remainders: &'a Remainders,
    names: &'a BTreeMap<LocalId, Ident>,
    cx: &'a mut Context,
    /// The parameter of a generated closure.
    it: Ident,
    /// Kept locals that are ordinary ones here, under these names: in a guard or a `move` closure.
    on_stack: BTreeMap<LocalId, Ident>,
    /// Kept locals that are lent to the closure around this code.
    lent: BTreeSet<LocalId>,
    /// The locals that have a shadow here, and the fields that may move out of it. `None` is any.
    shadowed: BTreeMap<LocalId, Vec<Option<syn::Member>>>,
    /// The mentions in closures that are spelled as the shadow.
    from_shadow: Vec<Ident>,
    /// The mentions whose field a method may consume.
    asked: Vec<Ident>,
    /// In a closure nothing leaves a slot, since that would have to happen when the closure is made.
    closure_depth: usize,
    /// What the macros in the current temporary scope need bound around it.
    bindings: Vec<Binding>,
    /// What has to be declared ahead of the current statement.
    declarations: Vec<Stmt>,
    /// The slots for what a pattern leaves that no pattern has needed so far.
    unused_remainders: BTreeSet<LocalId>,
    /// How many calls have been written both ways.
    probes: usize,
}

impl<'a> Speller<'a> {
    fn new(
        program: Program<'a>,
        machine: &'a Machine<'a>,
        remainders: &'a Remainders,
        cx: &'a mut Context,
    ) -> Self {
        let names = match program {
            Program::Machine => &machine.storage.names,
            Program::Twin(_) => &machine.storage.twin_names,
        };
        let (on_stack, lent, shadowed, from_shadow, asked, bindings, declarations) =
            Default::default();
        let it = cx.names.shared("it");
        Self {
            program,
            machine,
            remainders,
            names,
            cx,
            it,
            on_stack,
            lent,
            shadowed,
            from_shadow,
            asked,
            closure_depth: 0,
            bindings,
            declarations,
            unused_remainders: remainders.values().map(|remainder| remainder.slot).collect(),
            probes: 0,
        }
    }

    fn is_twin(&self) -> bool {
        matches!(self.program, Program::Twin(_))
    }

    /// A name that is neither a slot nor bound in this arm could mean something else than in the twin.
    fn refuse_unbound_locals(&mut self, arm: &mut Block, output: Option<LocalId>) {
        let whole = ir::block_expr(std::mem::replace(arm, ir::block(Vec::new())));
        for local in self.cx.free_locals(&whole) {
            if !self.is_slot(local)
                && self.cx[local].origin != Origin::SharedSelf
                && Some(local) != output
            {
                self.cx.fault(format!("`{}` is not kept across a suspension", self.cx[local].name));
            }
        }
        if let Expr::Block(whole) = whole {
            *arm = whole.block;
        }
    }

    fn is_slot(&self, local: LocalId) -> bool {
        self.machine.storage.is_slot(local)
            && !self.on_stack.contains_key(&local)
            && !self.lent.contains(&local)
    }

    /// The name of a local's slot, or in the twin that of the local itself.
    fn slot(&self, local: LocalId, at: Span) -> Expr {
        let name = self.names.get(&local).unwrap_or(&self.cx[local].name);
        ir::path(respanned(name, name.span().located_at(at)))
    }

    fn may_move(&self, mention: Mention) -> bool {
        mention.usage != Usage::Again
            && self.closure_depth == 0
            && !self.cx[mention.local].hint.is_copy()
    }

    fn mention(&mut self, mention: Mention, access: Access, at: Span) -> Option<Expr> {
        let Mention { local, usage } = mention;
        if let Some(name) = self.on_stack.get(&local) {
            return Some(ir::path(respanned(name, name.span().located_at(at))));
        }
        let leaf = match access {
            _ if self.lent.contains(&local) => Leaf::Lent,
            _ if !self.is_slot(local) => return None,
            Access::Value if self.may_move(mention) => Leaf::Take(usage),
            Access::Value
                if self.cx[local].is_owned
                    && self.closure_depth == 0
                    && !self.shadowed.contains_key(&local) =>
            {
                Leaf::Get
            }
            _ => Leaf::Place(access),
        };
        Some(self.leaf(local, leaf, at))
    }

    /// Whether `expr` is a field that may be moved out of a slot.
    fn is_movable_field(&self, expr: &Expr) -> bool {
        let place = Place::of(expr);
        !place.fields.is_empty()
            && self.closure_depth == 0
            && guesses::may_own(&place, self.cx)
            && match self.cx.node(place.root) {
                Some(Node::Local(mention)) => {
                    self.is_slot(mention.local) && self.may_move(*mention)
                }
                Some(Node::Temporary(temporary)) => temporary.local.is_some(),
                _ => false,
            }
    }

    fn take_part(&mut self, field: &mut Expr) {
        let (at, stored) = (first_span(field), self.store_root(field));
        self.expr(field, Access::Borrow);
        *field = match self.program {
            Program::Machine => {
                let (take_part, choice) =
                    (locate(self.cx.runtime("take_part"), at), locate(quote!(0), at));
                ir::call(take_part, [ir::raw_const(ir::take(field)), parse_quote!(#choice)])
            }
            Program::Twin(_) => {
                let proof = self.prove_route(field, field);
                let value = self.after(Some(proof), self.moved_or_reborrowed(ir::take(field), at));
                self.after(stored, value)
            }
        };
    }

    /// Dead code that rejects a `&mut` in `part` if a custom `Deref` lies on the way to `place`.
    fn prove_route(&self, part: &Expr, place: &Expr) -> Expr {
        self.cx.names.import_trait("Plain");
        let [reached_alike, route] = ["reached_alike", "Route"].map(|item| self.cx.runtime(item));
        let reached_alike = locate(reached_alike, first_span(place));
        let bases = std::iter::successors(ir::base_of(place), |base| ir::base_of(base));
        let bases = bases.filter(|base| !matches!(base, Expr::Paren(_) | Expr::MethodCall(_)));
        let never = self.cx.runtime("never");
        parse_quote!(if false {
            #never();
            #(#reached_alike(&raw const #part, #route::at(&raw const #bases).follow().follow().follow().end());)*
        })
    }

    fn node(&mut self, expr: &mut Expr, node: Node, access: Access) {
        let at = ir::Marked::marker(expr).map_or_else(Span::mixed_site, Ident::span);
        match &node {
            Node::Local(mention) => {
                if let Some(spelled) = self.mention(*mention, access, at) {
                    *expr = spelled;
                }
                return;
            }
            Node::Unknown(unknown) => return self.unknown_macro(expr, unknown),
            Node::Receiver => return *expr = self.receiver(ir::take_operands(expr).remove(0)),
            Node::Shadow(_) if self.is_twin() => return *expr = ir::unit(),
            Node::Shadow(local) => return *expr = self.shadow(*local, expr),
            Node::Next => {
                let iter =
                    ir::operand_of(expr).and_then(|borrow| ir::borrowed_local(borrow, self.cx));
                return iter.into_iter().for_each(|iter| *expr = self.leaf(iter, Leaf::Next, at));
            }
            Node::Reserve(_) => return *expr = ir::unit(),
            Node::Standard(standard) => self.bind_lone_captures(expr, standard),
            _ => {}
        }
        let is_pinned = self.is_pinned_in_slot(expr, &node);
        let is_boxed = matches!(node, Node::Start(_))
            && ir::operand_of(expr).and_then(guesses::boxed_call).is_some();
        ir::walk_expr(self, expr);
        let mut operand = || ir::take_operands(expr).remove(0);
        *expr = match node {
            Node::Standard(standard) if is_pinned => {
                self.cx.standard_names.extend(standard.call.path.get_ident().map(Ident::to_string));
                self.pinned(operand())
            }
            Node::Temporary(ir::Temporary { local: Some(local), .. }) => {
                self.leaf(local, Leaf::Put(operand(), access), at)
            }
            Node::Send | Node::Input => {
                Vocabulary::exchange(&self.machine.vocabulary.cx, &node, expr)
            }
            Node::Write(local) => self.leaf(local, Leaf::Write(operand()), at),
            Node::AssumeInit(local) => self.leaf(local, Leaf::AssumeInit, at),
            Node::Start(child) => {
                let mut awaits =
                    self.machine.cut.arms.iter().filter(|arm| arm.kind.child() == Some(child));
                let parentheses =
                    awaits.find_map(|arm| arm.kind.wait()).map_or(at, |wait| wait.end);
                self.leaf(child, Leaf::Start { future: operand(), is_boxed, parentheses }, at)
            }
            Node::Iterate(iter) => self.leaf(iter, Leaf::Iterate(operand()), at),
            Node::NeverRun if self.is_twin() => self.unreached(ir::take(expr)),
            Node::Alias => self.alias(ir::take_operands(expr)),
            Node::Resume(target) => self.resume(target),
            Node::End(locals) => self.end(&locals),
            Node::Goto { target, ends } => self.goto(target, &ends),
            Node::EndWithStatement(locals) => self.end_with_statement(locals[0], operand()),
            Node::EndWithBlock(_) => spliced(Vec::new()),
            _ => return,
        };
    }

    /// Whether it is a `pin!` whose value gets a slot of its own, which nothing else can name.
    fn is_pinned_in_slot(&self, call: &Expr, node: &Node) -> bool {
        let Some(Expr::Reference(borrow)) = ir::operand_of(call) else { return false };
        matches!(node, Node::Standard(standard) if matches!(standard.arguments[..], [ir::Argument::Pinned]))
            && matches!(
                self.cx.node(&*borrow.expr),
                Some(Node::Temporary(ir::Temporary { local: Some(_), .. }))
            )
    }

    fn is_output(&self, expr: &Expr) -> bool {
        self.cx
            .mentioned(expr)
            .is_some_and(|mention| self.cx[mention.local].origin == Origin::Output)
    }

    /// `is_temporary_scope` says that the temporaries of the block's tail drop with it in every edition.
    fn statements(&mut self, block: &mut Block, is_temporary_scope: bool) {
        self.guard_block(&mut block.stmts);
        let outer = std::mem::take(&mut self.declarations);
        let (mut stmts, mut reserved, mut tail_bindings) = (Vec::new(), Vec::new(), Vec::new());
        let shadowed = self.shadowed.clone();
        let mut rest = std::mem::take(&mut block.stmts).into_iter();
        while let Some(stmt) = rest.next() {
            if let Stmt::Expr(marker, _) = &stmt
                && let Some(Node::Reserve(local)) = self.cx.node(marker)
            {
                reserved.push((stmts.len(), *local));
            }
            let stmt = match stmt {
                Stmt::Local(local) => self.let_statement(local),
                Stmt::Expr(mut tail, None) if rest.len() == 0 => {
                    tail_bindings = self.bindings_of(|this| this.expr(&mut tail, Access::Value));
                    Stmt::Expr(tail, None)
                }
                Stmt::Expr(mut expr, mut semicolon) => {
                    self.scope(&mut expr, Access::Value);
                    if matches!(expr, Expr::Macro(_) | Expr::Call(_)) {
                        semicolon.get_or_insert_default();
                    }
                    Stmt::Expr(expr, semicolon)
                }
                Stmt::Item(_) | Stmt::Macro(_) => stmt,
            };
            stmts.extend(self.declarations.drain(..).chain([stmt]));
        }
        self.reserve(&mut stmts, &reserved);
        stmts.splice(..0, self.prove_slots_visible(&stmts));
        (block.stmts, self.declarations, self.shadowed) = (stmts, outer, shadowed);
        self.bind_around_tail(tail_bindings, block, is_temporary_scope);
    }

    /// If a `use` hid a slot, a leaf would call the user's code. `resolve` has proved only the user's names.
    fn prove_slots_visible(&mut self, stmts: &[Stmt]) -> Option<Stmt> {
        items_of(stmts).next().filter(|_| !self.is_twin())?;
        let (frame, tokens) = (self.cx.names.shared("frame"), quote!(#(#stmts)*));
        let slots = self.names.iter().filter(|(local, _)| self.machine.storage.is_slot(**local));
        let mut names = Vec::from_iter(slots.map(|(_, name)| name.clone()).chain([frame]));
        names.retain(|name| count_word(tokens.clone(), &name.to_string()) > 0);
        prove_not_hidden(items_of(stmts), names)
    }

    fn assignment(&mut self, assign: &mut syn::ExprAssign) -> Option<Expr> {
        let place = Place::of(&assign.left);
        let local = self
            .cx
            .mentioned(place.root)
            .filter(|mention| place.is_whole() && self.is_slot(mention.local))?
            .local;
        let (at, value) = (first_span(&assign.left), ir::take(&mut assign.right));
        let remainders = Vec::from_iter(self.with_remainders(&[local]).into_iter().skip(1));
        Some(self.leaf(local, Leaf::Assign { value, remainders }, at))
    }

    fn struct_base(&mut self, literal: &mut syn::ExprStruct) {
        literal.fields.iter_mut().for_each(|field| self.expr(&mut field.expr, Access::Value));
        if self.shadow_base(literal).is_some() {
            return;
        }
        let Some(base) = &mut literal.rest else { return };
        if !self.is_dropped_base(base) {
            return self.expr(base, Access::Parts);
        }
        self.expr(base, Access::Value);
        // What the literal leaves of the base drops at once, so nobody must be able to tell.
        let (it, drops_silently) = (&self.it, self.cx.runtime("drops_silently"));
        let proofs = literal.fields.iter().map(|syn::FieldValue { member, .. }| {
            locate(quote!(#drops_silently(&raw const #it.#member, 0)), first_span(member))
        });
        **base = ir::call(
            self.cx.runtime("overridden"),
            [ir::take(base), parse_quote!(|#it| [#(#proofs),*])],
        );
    }

    /// Whether the machine drops what is left of a `..base` at once.
    fn is_dropped_base(&self, base: &Expr) -> bool {
        let has_shadow = |local| self.cx.all_nodes().any(|node| node.shadowed() == Some(local));
        self.closure_depth == 0
            && match self.cx.node(base) {
                Some(Node::Temporary(temporary)) => temporary.is_kept_base,
                Some(&Node::Local(Mention { local, usage })) => {
                    usage != Usage::Again
                        && self.machine.storage.is_slot(local)
                        && !has_shadow(local)
                }
                _ => false,
            }
    }

    fn let_statement(&mut self, mut stmt: syn::Local) -> Stmt {
        let Some(marker) = pattern::plain_binding(&stmt.pat).map(|binding| binding.ident.clone())
        else {
            return self.let_pattern(stmt);
        };
        let Some(local) = self.cx.mentioned(&marker).map(|binding| binding.local) else {
            return Stmt::Local(stmt);
        };
        let bindings = self.bindings_of(|this| {
            stmt.init.iter_mut().for_each(|init| this.expr(&mut init.expr, Access::Value))
        });
        let is_plain =
            |init: &&mut syn::LocalInit| bindings.is_empty() || ir::jumps_out(&init.expr);
        if let Some(init) = stmt.init.as_mut().filter(is_plain).filter(|_| !self.is_slot(local)) {
            *init.expr = self.bind_all(bindings, ir::take(&mut init.expr));
            return Stmt::Local(stmt);
        }
        if stmt.init.is_none() && !self.is_slot(local) {
            return Stmt::Local(stmt);
        }
        // The local gets its value inside the bindings, before the statement's temporaries drop.
        let (at, value) = (marker.span(), stmt.init.take().map(|init| *init.expr));
        let ty = if let Pat::Type(typed) = &stmt.pat { Some(&typed.ty) } else { None };
        let bound = self.cx.names.shared("bound");
        let init = match (ty, value) {
            (_, Some(value)) if !self.is_slot(local) => ir::assign(ir::path(bound.clone()), value),
            (ty, Some(value)) => self.leaf(local, Leaf::Init(value, ty.map(|ty| &**ty)), at),
            (Some(ty), None) => self.leaf(local, Leaf::Typed(ty), at),
            (None, None) => ir::unit(),
        };
        let init = ir::statement(self.bind_all(bindings, init));
        if self.is_slot(local) {
            return init;
        }
        let ty = ty.into_iter();
        ir::statement(spliced(vec![
            parse_quote!(let #bound #(: #ty)*;),
            init,
            ir::let_statement(stmt.pat.clone(), ir::path(bound)),
        ]))
    }
}

impl Walk for Speller<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, access: Access) {
        if self.use_shadow(expr, access).is_some() {
            return;
        }
        if access == Access::Value && self.is_movable_field(expr) {
            return self.take_part(expr);
        }
        if let Some(node) = self.cx.node(expr).cloned() {
            return self.node(expr, node, access);
        }
        match expr {
            Expr::Paren(paren) if access == Access::Value => self.expr(&mut paren.expr, access),
            Expr::Assign(assign) => {
                self.expr(&mut assign.right, Access::Value);
                match self.refill(assign).or_else(|| self.assignment(assign)) {
                    Some(assignment) => *expr = assignment,
                    None => self.expr(&mut assign.left, Access::Assign),
                }
            }
            Expr::Reference(syn::ExprReference { mutability: None, expr: place, .. })
                if matches!(ir::operand_of(place), Some(Expr::Array(_))) =>
            {
                let Some(&Node::Temporary(ir::Temporary { local: Some(local), .. })) =
                    self.cx.node(&**place)
                else {
                    return ir::walk_expr(self, expr);
                };
                ir::walk_expr(self, place);
                let (at, value) = (first_span(place), ir::take_operands(place).remove(0));
                *expr = self.leaf(local, Leaf::PutRef(value), at);
            }
            Expr::MethodCall(call) => match self.call_on_field(call) {
                Some(both_ways) => *expr = both_ways,
                None => self.call(expr),
            },
            Expr::Call(_) => self.call(expr),
            Expr::Struct(literal) => self.struct_base(literal),
            Expr::Async(_) | Expr::Closure(_) => self.closure(expr),
            Expr::Match(branch) => {
                let stored = self.store_root(&mut branch.expr);
                *expr = leaves::within_match(stored, self.matching(branch));
            }
            Expr::If(branch) => {
                let stored = match ir::links(&mut branch.cond).remove(0) {
                    Expr::Let(link) => self.store_root(&mut link.expr),
                    _ => None,
                };
                self.condition(&mut branch.cond, &mut branch.then_branch);
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, other)| self.scope(other, Access::Value));
                *expr = leaves::within_match(stored, ir::take(expr));
            }
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.statements(block, false);
            }
            Expr::Field(field) if self.is_twin() && self.is_output(&field.base) => {
                // To move only `.0` would leave the rest of the tuple alive, and so make the twin less `Send`.
                *expr = ir::method_call(
                    ir::take(&mut field.base),
                    "take",
                    first_span(&field.member),
                    [],
                );
            }
            Expr::While(looping) => self.condition(&mut looping.cond, &mut looping.body),
            Expr::Binary(lazy) if matches!(lazy.op, syn::BinOp::And(_) | syn::BinOp::Or(_)) => {
                self.scope(&mut lazy.left, Access::Value);
                self.scope(&mut lazy.right, Access::Value);
            }
            Expr::Return(exit) => {
                exit.expr.iter_mut().for_each(|value| self.expr(value, Access::Value));
                if self.closure_depth == 0 && !self.is_twin() {
                    exit.expr = Some(self.machine.vocabulary.ready(exit.expr.take(), self.cx));
                }
            }
            _ => ir::walk_expr(self, expr),
        }
    }

    fn block(&mut self, block: &mut Block) {
        self.statements(block, true);
    }
}
