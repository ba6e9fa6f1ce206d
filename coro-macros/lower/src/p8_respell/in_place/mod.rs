//! The arms of a machine in place. A kept local is reached through its slot.
//!
//! | Written | Spelled |
//! | --- | --- |
//! | `let x = value;` | `x.init(value);` |
//! | `x = value` | `x.assign(value)` |
//! | `x`, as a place | `*x.ptr()` |
//! | `x`, where it is copied | `x.get()` |
//! | `x`, where it may move | `x.take()` |
//! | The end of its scope | `x.end();` |

mod calls;
mod captures;
mod macros;
mod patterns;
mod scopes;
mod shadows;

use std::collections::BTreeMap;

use proc_macro2::Span;
use quote::quote;
use syn::{Block, Expr, Ident, Pat, Stmt, parse_quote};

use super::{Machine, Vocabulary, restore_block};
use crate::guesses;
use crate::ir::{
    self, Access, Argument, Context, LocalId, Mention, Node, Place, Usage, Walk, pattern, spliced,
};
use crate::p7_storage::{Layout, Remainders};
use crate::syntax::names::respanned;
use crate::syntax::source::locate;
use crate::syntax::tokens::first_span;
use captures::Owned;
use macros::Binding;

pub fn respell_in_place(
    machine: &Machine<'_>,
    remainders: &Remainders,
    cx: &mut Context,
) -> Vec<Block> {
    let it = cx.names.shared("it");
    let mut speller = Speller {
        machine,
        remainders,
        cx,
        it,
        on_stack: BTreeMap::new(),
        shadowed: BTreeMap::new(),
        from_shadow: Vec::new(),
        asked: Vec::new(),
        owned: BTreeMap::new(),
        closure_depth: 0,
        bindings: Vec::new(),
        declarations: Vec::new(),
        probes: 0,
    };
    let arms = machine.cut.arms.iter().map(|arm| {
        let mut block = ir::block(arm.stmts.clone());
        speller.block(&mut block);
        block.stmts.insert(0, ir::statement(speller.end(&arm.ends)));
        machine.vocabulary.finish_arm(&mut block);
        restore_block(&mut block, &machine.storage.names, speller.cx);
        block
    });
    arms.collect()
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

struct Speller<'a> {
    machine: &'a Machine<'a>,
    remainders: &'a Remainders,
    cx: &'a mut Context,
    /// The parameter of a generated closure.
    it: Ident,
    /// Kept locals that are ordinary ones here, under these names: in a guard or a closure.
    on_stack: BTreeMap<LocalId, Ident>,
    /// The locals that have a shadow here, and the fields that may move out of it. `None` is any.
    shadowed: BTreeMap<LocalId, Vec<Option<syn::Member>>>,
    /// The mentions in closures that are spelled as the shadow.
    from_shadow: Vec<Ident>,
    /// The mentions whose field a method may consume.
    asked: Vec<Ident>,
    /// The locals that the current closure may have taken.
    owned: BTreeMap<LocalId, Owned>,
    /// In a closure nothing else leaves a slot, since that would have to happen when the closure is made.
    closure_depth: usize,
    /// What the macros in the current temporary scope need bound around it.
    bindings: Vec<Binding>,
    /// What has to be declared ahead of the current statement.
    declarations: Vec<Stmt>,
    /// How many calls have been written both ways.
    probes: usize,
}

impl Speller<'_> {
    fn is_slot(&self, local: LocalId) -> bool {
        self.machine.storage.is_slot(local) && !self.on_stack.contains_key(&local)
    }

    fn slot(&self, local: LocalId, at: Span) -> Expr {
        let name = self.machine.storage.name(local, self.cx);
        ir::path(respanned(&name, name.span().located_at(at)))
    }

    fn on_slot(
        &self,
        local: LocalId,
        method: &str,
        at: Span,
        args: impl IntoIterator<Item = Expr>,
    ) -> Expr {
        ir::method_call(self.slot(local, at), method, at, args)
    }

    /// It starts and ends with tokens that count as the user's, so that a panic names their line.
    fn place(&self, pointer: Expr, access: Access, at: Span) -> Expr {
        let place = ir::deref(pointer, at);
        if matches!(access, Access::Base | Access::Receiver) {
            ir::parenthesised(place, at)
        } else {
            place
        }
    }

    fn may_move(&self, mention: Mention) -> bool {
        mention.usage != Usage::Again
            && (self.closure_depth == 0 || self.owned.contains_key(&mention.local))
            && !self.cx[mention.local].hint.is_copy()
    }

    fn mention(&self, mention: Mention, access: Access, at: Span) -> Option<Expr> {
        if let Some(name) = self.on_stack.get(&mention.local) {
            return Some(ir::path(respanned(name, name.span().located_at(at))));
        }
        self.is_slot(mention.local).then(|| match access {
            Access::Value if self.may_move(mention) => self.on_slot(mention.local, "take", at, []),
            Access::Value
                if self.closure_depth == 0 && !self.shadowed.contains_key(&mention.local) =>
            {
                self.on_slot(mention.local, "get", at, [])
            }
            _ => self.place(self.on_slot(mention.local, "ptr", at, []), access, at),
        })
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
        let at = first_span(field);
        self.expr(field, Access::Borrow);
        let take_part = self.cx.runtime("take_part");
        let (take_part, choice) = (locate(take_part, at), locate(quote!(0), at));
        *field = ir::call(take_part, [ir::raw_const(ir::take(field)), parse_quote!(#choice)]);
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
            Node::Shadow(local) => return *expr = self.shadow(*local, expr),
            Node::Next => {
                let iter =
                    ir::operand_of(expr).and_then(|borrow| ir::borrowed_local(borrow, self.cx));
                return iter
                    .into_iter()
                    .for_each(|iter| *expr = self.on_slot(iter, "next", at, []));
            }
            Node::Reserve(_) => return *expr = ir::unit(),
            _ => {}
        }
        let is_on_stack = |place: &Expr| {
            matches!(
                self.cx.node(place),
                Some(Node::Value | Node::Temporary(ir::Temporary { local: None, .. }))
            )
        };
        let is_pinned = matches!(&node, Node::Standard(standard) if matches!(standard.arguments[..], [Argument::Pinned]))
            && !matches!(ir::operand_of(expr), Some(Expr::Reference(borrow)) if is_on_stack(&borrow.expr));
        if let Node::Standard(standard) = &node {
            self.bind_lone_captures(expr, standard);
        }
        let is_boxed = matches!(node, Node::Start(_))
            && ir::operand_of(expr).and_then(guesses::boxed_call).is_some();
        ir::walk_expr(self, expr);
        *expr = match node {
            Node::Standard(standard) if is_pinned => {
                self.cx.standard_names.extend(standard.call.path.get_ident().map(Ident::to_string));
                let pin = self.cx.runtime("Pin");
                ir::call(quote!(#pin::new_unchecked), ir::take_operands(expr))
            }
            Node::Temporary(ir::Temporary { local: Some(local), .. }) => {
                self.place(self.on_slot(local, "put", at, ir::take_operands(expr)), access, at)
            }
            Node::Send | Node::Input => {
                Vocabulary::exchange(&self.machine.vocabulary.cx, &node, expr)
            }
            Node::Write(local) => self.on_slot(local, "write", at, ir::take_operands(expr)),
            Node::AssumeInit(local) => self.on_slot(local, "assume_init", at, []),
            Node::Start(child) if is_boxed => {
                let boxed = self.cx.runtime("Boxed");
                self.on_slot(
                    child,
                    "start",
                    at,
                    [ir::call(quote!(#boxed::new), ir::take_operands(expr))],
                )
            }
            Node::Start(child) => self.on_slot(child, "start", at, ir::take_operands(expr)),
            Node::Iterate(iter) => self.on_slot(iter, "iterate", at, ir::take_operands(expr)),
            Node::End(locals) => self.end(&locals),
            Node::Goto { target, ends } => self.goto(target, &ends),
            Node::EndWithStatement(locals) => {
                let (frame, oldest) = (self.cx.names.shared("frame"), self.slot(locals[0], at));
                let guard = parse_quote!(&#frame.scope(#oldest));
                ir::call(
                    self.cx.runtime("within"),
                    [guard].into_iter().chain(ir::take_operands(expr)),
                )
            }
            Node::EndWithBlock(_) => spliced(Vec::new()),
            _ => return,
        };
    }

    /// Respells an expression that is a temporary scope.
    fn scope(&mut self, expr: &mut Expr, access: Access) {
        let outer = std::mem::take(&mut self.bindings);
        self.expr(expr, access);
        for binding in std::mem::replace(&mut self.bindings, outer) {
            *expr = self.bind_around(binding, ir::take(expr));
        }
    }

    fn assignment(&mut self, assign: &mut syn::ExprAssign) -> Option<Expr> {
        let place = Place::of(&assign.left);
        let local = self
            .cx
            .mentioned(place.root)
            .filter(|mention| place.is_whole() && self.is_slot(mention.local))?
            .local;
        let at = first_span(&assign.left);
        let mut value = ir::take(&mut assign.right);
        let left = &self.with_remainders(&[local])[1..];
        if !left.is_empty() {
            let end = self.end(left);
            value = parse_quote!((#value, #end).0);
        }
        Some(self.on_slot(local, "assign", at, [value]))
    }

    fn struct_base(&mut self, literal: &mut syn::ExprStruct) {
        literal.fields.iter_mut().for_each(|field| self.expr(&mut field.expr, Access::Value));
        if self.shadow_base(literal).is_some() {
            return;
        }
        let is_dropped = self.closure_depth == 0
            && super::is_dropped_base(literal, self.machine.storage, self.cx);
        let members = Vec::from_iter(literal.fields.iter().map(|field| field.member.clone()));
        let Some(base) = &mut literal.rest else { return };
        self.expr(base, if is_dropped { Access::Value } else { Access::Parts });
        if is_dropped {
            **base = super::overridden(ir::take(base), &members, &self.it, self.cx);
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
        let outer = std::mem::take(&mut self.bindings);
        stmt.init.iter_mut().for_each(|init| self.expr(&mut init.expr, Access::Value));
        let bindings = std::mem::replace(&mut self.bindings, outer);
        let is_plain =
            |init: &&mut syn::LocalInit| bindings.is_empty() || ir::jumps_out(&init.expr);
        if let Some(init) = stmt.init.as_mut().filter(is_plain).filter(|_| !self.is_slot(local)) {
            for binding in bindings {
                *init.expr = self.bind_around(binding, ir::take(&mut init.expr));
            }
            return Stmt::Local(stmt);
        }
        if stmt.init.is_none() && !self.is_slot(local) {
            return Stmt::Local(stmt);
        }
        // The local gets its value inside the bindings, before the statement's temporaries drop.
        let (at, value) = (marker.span(), stmt.init.take().map(|init| *init.expr));
        let ty = if let Pat::Type(typed) = &stmt.pat { Some(&typed.ty) } else { None };
        let (slot, bound) = (self.slot(local, at), self.cx.names.shared("bound"));
        let init = match (ty.map(|ty| (ty, self.cx.runtime("Slot"))), value) {
            (_, Some(value)) if !self.is_slot(local) => ir::assign(ir::path(bound.clone()), value),
            (Some((ty, slot_type)), Some(value)) => {
                ir::call(quote!(#slot_type::<#ty>::init), [slot, value])
            }
            (Some((ty, slot_type)), None) => return parse_quote!(let _: #slot_type<#ty> = #slot;),
            (None, Some(value)) => self.on_slot(local, "init", at, [value]),
            (None, None) => ir::unit(),
        };
        let init = ir::statement(
            bindings.into_iter().fold(init, |init, binding| self.bind_around(binding, init)),
        );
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
                *expr = self.on_slot(local, "put_ref", first_span(place), ir::take_operands(place));
            }
            Expr::MethodCall(call) => match self.call_on_field(call) {
                Some(both_ways) => *expr = both_ways,
                None => self.call(expr),
            },
            Expr::Call(_) => self.call(expr),
            Expr::Struct(literal) => self.struct_base(literal),
            Expr::Async(_) | Expr::Closure(_) => self.closure(expr),
            Expr::Match(branch) => *expr = self.matching(branch),
            Expr::If(branch) => {
                self.condition(&mut branch.cond, &mut branch.then_branch);
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, other)| self.scope(other, Access::Value));
            }
            Expr::While(looping) => self.condition(&mut looping.cond, &mut looping.body),
            Expr::Binary(lazy) if matches!(lazy.op, syn::BinOp::And(_) | syn::BinOp::Or(_)) => {
                self.scope(&mut lazy.left, Access::Value);
                self.scope(&mut lazy.right, Access::Value);
            }
            Expr::Return(exit) => {
                exit.expr.iter_mut().for_each(|value| self.expr(value, Access::Value));
                if self.closure_depth == 0 {
                    exit.expr = Some(self.machine.vocabulary.ready(exit.expr.take(), self.cx));
                }
            }
            _ => ir::walk_expr(self, expr),
        }
    }

    fn block(&mut self, block: &mut Block) {
        self.guard_block(&mut block.stmts);
        let outer = std::mem::take(&mut self.declarations);
        let (mut stmts, mut reserved) = (Vec::new(), Vec::new());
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
                Stmt::Expr(mut expr, mut semicolon) => {
                    self.scope(&mut expr, Access::Value);
                    if matches!(expr, Expr::Macro(_) | Expr::Call(_)) && rest.len() > 0 {
                        semicolon.get_or_insert_default();
                    }
                    Stmt::Expr(expr, semicolon)
                }
                Stmt::Item(_) | Stmt::Macro(_) => stmt,
            };
            stmts.extend(self.declarations.drain(..).chain([stmt]));
        }
        self.reserve(&mut stmts, &reserved);
        (block.stmts, self.declarations) = (stmts, outer);
        self.shadowed = shadowed;
    }
}
