//! A visitor that knows how each expression is used.

use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Pat, Stmt, parse_quote_spanned};

use super::{
    Access, Context, LocalId, Marked, Mention, Node, Operand, Place, base_of, operands, path_of,
    pattern,
};
use crate::syntax::source::{locate, ours_at};

pub trait Walk: Sized {
    fn cx(&self) -> &Context;

    fn expr(&mut self, expr: &mut Expr, access: Access);

    fn pat(&mut self, _: &mut Pat) {}

    fn block(&mut self, block: &mut Block) {
        block.stmts.iter_mut().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        walk_stmt(self, stmt);
    }
}

/// How a `let` uses its value.
pub fn access_of(pat: &Pat) -> Access {
    if pattern::plain_binding(pat).is_some() { Access::Value } else { Access::Parts }
}

pub fn walk_stmt(walker: &mut impl Walk, stmt: &mut Stmt) {
    match stmt {
        Stmt::Local(local) => {
            if let Some(init) = &mut local.init {
                walker.expr(&mut init.expr, access_of(&local.pat));
                init.diverge
                    .iter_mut()
                    .for_each(|(_, otherwise)| walker.expr(otherwise, Access::Value));
            }
            walker.pat(&mut local.pat);
        }
        Stmt::Expr(expr, _) => walker.expr(expr, Access::Value),
        Stmt::Item(_) | Stmt::Macro(_) => {}
    }
}

/// Visits the parts of `expr`, in source order.
pub fn walk_expr(walker: &mut impl Walk, expr: &mut Expr) {
    use Access::{Parts, Value};
    if let Some(operands) = operands(expr, walker.cx()) {
        return operands.into_iter().for_each(|Operand { expr, access }| walker.expr(expr, access));
    }
    match expr {
        Expr::Async(syn::ExprAsync { block, .. })
        | Expr::Block(syn::ExprBlock { block, .. })
        | Expr::Loop(syn::ExprLoop { body: block, .. })
        | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => walker.block(block),
        Expr::Binary(lazy) => {
            walker.expr(&mut lazy.left, Value);
            walker.expr(&mut lazy.right, Value);
        }
        Expr::Closure(closure) => {
            closure.inputs.iter_mut().for_each(|input| walker.pat(input));
            walker.expr(&mut closure.body, Value);
        }
        Expr::ForLoop(looping) => {
            walker.expr(&mut looping.expr, Value);
            walker.pat(&mut looping.pat);
            walker.block(&mut looping.body);
        }
        Expr::If(branch) => {
            walker.expr(&mut branch.cond, Value);
            walker.block(&mut branch.then_branch);
            branch.else_branch.iter_mut().for_each(|(_, other)| walker.expr(other, Value));
        }
        Expr::Let(link) => {
            walker.expr(&mut link.expr, Parts);
            walker.pat(&mut link.pat);
        }
        Expr::Match(branch) => {
            walker.expr(&mut branch.expr, Parts);
            branch.arms.iter_mut().for_each(|arm| walk_arm(walker, arm));
        }
        Expr::While(looping) => {
            walker.expr(&mut looping.cond, Value);
            walker.block(&mut looping.body);
        }
        _ => {}
    }
}

pub fn walk_arm(walker: &mut impl Walk, arm: &mut syn::Arm) {
    walker.pat(&mut arm.pat);
    if let Pat::Guard(guarded) = &mut arm.pat {
        walker.expr(&mut guarded.guard, Access::Value);
    }
    walker.expr(&mut arm.body, Access::Value);
}

/// Visits the indices in a place.
pub fn walk_indices(walker: &mut impl Walk, place: &mut Expr) {
    if base_of(place).is_some() {
        let mut operands = operands(place, walker.cx()).unwrap_or_default().into_iter();
        operands.next().into_iter().for_each(|base| walk_indices(walker, base.expr));
        operands.for_each(|index| walker.expr(index.expr, index.access));
    }
}

/// How a local is used at one of its mentions.
#[derive(Clone)]
pub struct Use {
    pub mention: Mention,
    pub access: Access,
    pub is_whole: bool,
    /// The field that the place starts with.
    pub field: Option<syn::Member>,
    /// The fields of the place up to its first index, through any `*`.
    pub path: Vec<syn::Member>,
    /// The place is that field, and no part of it.
    pub is_field: bool,
    /// It is a scrutinee, and only its discriminant tells the arms apart.
    pub is_discriminated: bool,
    /// The mention itself.
    pub marker: syn::Ident,
    /// The method that it is the receiver of.
    pub method: Option<syn::Ident>,
    /// Set if it is borrowed without a `&` in the source.
    pub lent_to: Option<Borrower>,
    /// It is in a closure or an `async` block.
    pub is_captured: bool,
    /// One of those around it is `move`.
    pub is_captured_by_move: bool,
}

impl Use {
    /// Whether the source shows that it changes the place, or hides it in a macro.
    pub fn shows_change(&self) -> bool {
        matches!(self.access, Access::Assign | Access::BorrowMut)
            || self.lent_to == Some(Borrower::UnknownMacro)
    }

    /// Whether a borrow of the variable itself may be kept, as in `&name` or `|| name`.
    pub fn borrows_variable(&self) -> bool {
        let is_borrowed = match self.access {
            Access::Receiver => false,
            _ if self.is_captured && !self.is_captured_by_move => {
                self.lent_to != Some(Borrower::UnknownMacro)
            }
            access => access == Access::Borrow && self.lent_to.is_none(),
        };
        self.is_whole && is_borrowed
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Borrower {
    /// An operator or a formatting macro, which keeps nothing of it.
    Brief,
    UnknownMacro,
}

/// The uses of locals in what `walk` visits.
pub fn uses(cx: &Context, walk: impl FnOnce(&mut UseFinder<'_>)) -> Vec<Use> {
    let mut finder = UseFinder {
        cx,
        found: Vec::new(),
        is_discriminated: false,
        is_captured: false,
        is_captured_by_move: false,
    };
    walk(&mut finder);
    finder.found
}

pub fn read_only(place: Expr, at: proc_macro2::Span, cx: &Context) -> Expr {
    let read_only = locate(cx.runtime("read_only"), at);
    parse_quote_spanned!(ours_at(at)=> (**#read_only(&#place)))
}

/// Spells the local of each of these uses as `(**read_only(&local))`, so that rustc refuses a call that would change it.
pub fn make_read_only(code: &mut Expr, uses: &[Use], cx: &Context) {
    struct Speller<'a>(&'a [Use], &'a Context);

    impl VisitMut for Speller<'_> {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            let is_here = |used: &&Use| expr.marker() == Some(&used.marker);
            let Some(used) = self.0.iter().find(is_here).filter(|it| it.access != Access::Borrow)
            else {
                return visit_mut::visit_expr_mut(self, expr);
            };
            *expr = read_only(super::take(expr), used.marker.span(), self.1);
        }
    }

    Speller(uses, cx).visit_expr_mut(code);
}

/// The uses in a closure of each local that it captures, in the order in which its captures drop.
pub fn captures(closure: &mut Expr, cx: &Context) -> Vec<(LocalId, Vec<Use>)> {
    let free = cx.free_locals(closure);
    let mut captures: Vec<(LocalId, Vec<Use>)> = Vec::new();
    for used in uses(cx, |finder| finder.expr(closure, Access::Value)) {
        let local = used.mention.local;
        match captures.iter_mut().find(|(other, _)| *other == local) {
            Some((_, uses)) => uses.push(used),
            None => captures.extend(free.contains(&local).then(|| (local, vec![used]))),
        }
    }
    captures
}

pub fn is_move_closure(closure: &Expr) -> bool {
    matches!(
        closure,
        Expr::Async(syn::ExprAsync { capture: Some(_), .. })
            | Expr::Closure(syn::ExprClosure { capture: Some(_), .. })
    )
}

pub struct UseFinder<'a> {
    cx: &'a Context,
    found: Vec<Use>,
    is_discriminated: bool,
    is_captured: bool,
    is_captured_by_move: bool,
}

impl UseFinder<'_> {
    fn place(
        &mut self,
        expr: &mut Expr,
        access: Access,
        method: Option<syn::Ident>,
        lent_to: Option<Borrower>,
    ) {
        let place = Place::of(expr);
        let Some(mention) = self.cx.mentioned(place.root) else { return self.parts(expr) };
        let (is_whole, is_captured, is_captured_by_move) =
            (place.is_whole(), self.is_captured, self.is_captured_by_move);
        let (field, marker) =
            (place.fields.first().map(|field| (*field).clone()), place.root.marker().cloned());
        let Some(marker) = marker else { return };
        self.found.push(Use {
            is_field: place.fields.len() == 1 && !place.is_indirect,
            field,
            path: path_of(expr),
            is_discriminated: std::mem::take(&mut self.is_discriminated),
            marker,
            mention,
            access,
            is_whole,
            method,
            lent_to,
            is_captured,
            is_captured_by_move,
        });
        walk_indices(self, expr);
    }

    fn parts(&mut self, expr: &mut Expr) {
        let lent_to = match self.cx.node(expr) {
            Some(Node::Standard(standard)) if standard.is_temporary_scope || standard.is_unit => {
                Some(Borrower::Brief)
            }
            Some(Node::Unknown(_)) => Some(Borrower::UnknownMacro),
            _ => None,
        };
        match expr {
            Expr::Let(syn::ExprLet { expr: scrutinee, .. })
            | Expr::Match(syn::ExprMatch { expr: scrutinee, .. })
                if self.cx.mentioned(Place::of(scrutinee).root).is_some() =>
            {
                self.is_discriminated = match &*expr {
                    Expr::Let(link) => pattern::tells_variants([&*link.pat], true),
                    Expr::Match(branch) => pattern::tells_variants(
                        branch.arms.iter().map(|arm| &arm.pat),
                        branch.arms.len() > 1,
                    ),
                    _ => false,
                };
                walk_expr(self, expr);
            }
            Expr::Call(call) if lent_to.is_some() => {
                call.args.iter_mut().for_each(|arg| match arg {
                    Expr::Reference(borrow) if borrow.mutability.is_none() => {
                        self.place(&mut borrow.expr, Access::Borrow, None, lent_to)
                    }
                    _ => self.expr(arg, Access::Value),
                })
            }
            Expr::Binary(compared) if super::is_comparison(&compared.op) => {
                for side in [&mut compared.left, &mut compared.right] {
                    self.place(side, Access::Borrow, None, Some(Borrower::Brief));
                }
            }
            Expr::Binary(compound) if super::is_compound(&compound.op) => {
                self.place(&mut compound.left, Access::BorrowMut, None, Some(Borrower::Brief));
                self.expr(&mut compound.right, Access::Value);
            }
            Expr::MethodCall(call) if self.cx.node(&call.method).is_none() => {
                self.place(&mut call.receiver, Access::Receiver, Some(call.method.clone()), None);
                call.args.iter_mut().for_each(|arg| self.expr(arg, Access::Value));
            }
            Expr::Async(syn::ExprAsync { capture, .. })
            | Expr::Closure(syn::ExprClosure { capture, .. }) => {
                let outer = (self.is_captured, self.is_captured_by_move);
                (self.is_captured, self.is_captured_by_move) = (true, outer.1 || capture.is_some());
                walk_expr(self, expr);
                (self.is_captured, self.is_captured_by_move) = outer;
            }
            _ => walk_expr(self, expr),
        }
    }
}

impl Walk for UseFinder<'_> {
    fn cx(&self) -> &Context {
        self.cx
    }

    fn expr(&mut self, expr: &mut Expr, access: Access) {
        self.place(expr, access, None, None);
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        let is_ignored = matches!(stmt, Stmt::Local(syn::Local { pat: Pat::Wild(_), init: Some(init), .. }) if self.cx.mentioned(&*init.expr).is_some());
        if !is_ignored {
            walk_stmt(self, stmt);
        }
    }
}
