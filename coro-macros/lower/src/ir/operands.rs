//! How an expression uses its operands.

use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, Ident, Member, Token, UnOp};

use super::{Argument, Context, Node, Search, search};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Moved or copied.
    Value,
    /// `&place`, or a side of a comparison.
    Borrow,
    /// `&mut place`, or the left of `+=`.
    BorrowMut,
    /// A receiver or a callee, which may be borrowed or moved.
    Receiver,
    /// The left of `=`.
    Assign,
    /// What a field, an index or `*` is applied to.
    Base,
    /// A scrutinee or a `..base`, of which any part may be borrowed or moved.
    Parts,
}

pub struct Operand<'a> {
    pub expr: &'a mut Expr,
    pub access: Access,
}

/// The operands in the order of their evaluation. `None` for blocks, branches, loops and closures.
pub fn operands<'a>(expr: &'a mut Expr, cx: &Context) -> Option<Vec<Operand<'a>>> {
    use Access::*;
    let of = |expr: &'a mut Expr, access| Operand { expr, access };
    let value = |expr: &'a mut Expr| Operand { expr, access: Value };
    let borrow = |is_mutable| if is_mutable { BorrowMut } else { Borrow };
    let is_marker = cx.node(expr).is_some();
    Some(match expr {
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter_mut().map(value).collect()
        }
        Expr::Assign(assign) => vec![value(&mut assign.right), of(&mut assign.left, Assign)],
        Expr::Binary(syn::ExprBinary { left, op, right, .. }) => match op {
            BinOp::And(_) | BinOp::Or(_) => return None,
            _ if is_comparison(op) => vec![of(left, Borrow), of(right, Borrow)],
            _ if is_compound(op) => vec![of(left, BorrowMut), value(right)],
            _ => vec![value(left), value(right)],
        },
        Expr::Call(call) => {
            let is_item =
                matches!(*call.func, Expr::Path(_)) && cx.mentioned(&*call.func).is_none();
            let callee = (!is_item).then(|| of(&mut call.func, Receiver));
            callee.into_iter().chain(call.args.iter_mut().map(value)).collect()
        }
        Expr::MethodCall(call) => {
            // The only marker with a receiver is `write!`.
            let receiver = of(&mut call.receiver, if is_marker { BorrowMut } else { Receiver });
            [receiver].into_iter().chain(call.args.iter_mut().map(value)).collect()
        }
        Expr::Await(syn::ExprAwait { base: expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. })
        | Expr::Try(syn::ExprTry { expr, .. }) => vec![value(expr)],
        Expr::Break(syn::ExprBreak { expr, .. }) | Expr::Return(syn::ExprReturn { expr, .. }) => {
            expr.iter_mut().map(|expr| value(expr)).collect()
        }
        Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => vec![of(expr, Base)],
        Expr::Unary(unary) => vec![value(&mut unary.expr)],
        Expr::Index(index) => vec![of(&mut index.expr, Base), value(&mut index.index)],
        Expr::Range(range) => {
            range.start.iter_mut().chain(&mut range.end).map(|end| value(end)).collect()
        }
        Expr::RawAddr(raw) => {
            vec![of(
                &mut raw.expr,
                borrow(matches!(raw.mutability, syn::PointerMutability::Mut(_))),
            )]
        }
        Expr::Reference(reference) => {
            vec![of(&mut reference.expr, borrow(reference.mutability.is_some()))]
        }
        Expr::Struct(literal) => {
            let fields = literal.fields.iter_mut().map(|field| value(&mut field.expr));
            fields.chain(literal.rest.iter_mut().map(|base| of(base, Parts))).collect()
        }
        Expr::Async(_)
        | Expr::Block(_)
        | Expr::Closure(_)
        | Expr::ForLoop(_)
        | Expr::If(_)
        | Expr::Let(_)
        | Expr::Loop(_)
        | Expr::Match(_)
        | Expr::Unsafe(_)
        | Expr::While(_) => return None,
        _ => Vec::new(),
    })
}

pub fn is_comparison(op: &BinOp) -> bool {
    use BinOp::*;
    matches!(op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

pub fn is_compound(op: &BinOp) -> bool {
    use BinOp::*;
    matches!(op, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_))
        || matches!(
            op,
            BitXorAssign(_) | BitAndAssign(_) | BitOrAssign(_) | ShlAssign(_) | ShrAssign(_)
        )
}

/// What a field, an index, a `*` or parentheses are applied to.
pub fn base_of(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Index(syn::ExprIndex { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => Some(expr),
        _ => None,
    }
}

/// An expression, seen as a chain of fields, indices and `*`.
pub struct Place<'a> {
    /// Where the chain starts.
    pub root: &'a Expr,
    /// The fields that come before any index or `*`.
    pub fields: Vec<&'a Member>,
    /// It has an index or a `*`.
    pub is_indirect: bool,
}

impl<'a> Place<'a> {
    pub fn of(expr: &'a Expr) -> Self {
        let Some(base) = base_of(expr) else {
            return Self { root: expr, fields: Vec::new(), is_indirect: false };
        };
        let mut place = Self::of(base);
        match expr {
            Expr::Paren(_) => {}
            Expr::Field(field) if !place.is_indirect => place.fields.push(&field.member),
            _ => place.is_indirect = true,
        }
        place
    }

    pub fn is_whole(&self) -> bool {
        self.fields.is_empty() && !self.is_indirect
    }
}

/// The fields of a place up to its first index. A `*` does not count, since a field may imply one.
///
/// ```text
/// (*app).state.items[0].id  →  state, items
/// ```
pub fn path_of(place: &Expr) -> Vec<Member> {
    let parts = Vec::from_iter(std::iter::successors(Some(place), |part| base_of(part)));
    let before_index = parts.into_iter().rev().take_while(|part| !matches!(part, Expr::Index(_)));
    let members = before_index.filter_map(|part| match part {
        Expr::Field(field) => Some(field.member.clone()),
        _ => None,
    });
    members.collect()
}

pub fn root_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Index(syn::ExprIndex { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => root_mut(expr),
        root => root,
    }
}

/// The only operand of a marker.
pub fn operand_of(marker: &Expr) -> Option<&Expr> {
    if let Expr::Call(call) = marker { call.args.first() } else { None }
}

/// Moves the operands out of a marker.
pub fn take_operands(marker: &mut Expr) -> Vec<Expr> {
    match super::take(marker) {
        Expr::Call(call) => call.args.into_iter().collect(),
        Expr::MethodCall(call) => [*call.receiver].into_iter().chain(call.args).collect(),
        _ => Vec::new(),
    }
}

/// The links of `a && let p = b && c`, or the whole of any other condition.
pub fn links(condition: &mut Expr) -> Vec<&mut Expr> {
    match condition {
        Expr::Binary(syn::ExprBinary { op: BinOp::And(_), .. }) => {
            let Expr::Binary(and) = condition else { unreachable!("matched above") };
            let mut all = links(&mut and.left);
            all.push(&mut and.right);
            all
        }
        _ => vec![condition],
    }
}

/// Whether it is `pin!` or `format_args!`, whose operands a `let` extends.
pub fn extends_operands(node: &Node) -> bool {
    matches!(node, Node::Standard(standard) if standard.call.path.segments.last().is_some_and(|last| last.ident == "format_args")
        || matches!(standard.arguments[..], [Argument::Pinned]))
}

/// The receiver or callee, the method if there is one, and the arguments.
pub fn call_parts(
    call: &mut Expr,
) -> Option<(&mut Expr, Option<&Ident>, &mut Punctuated<Expr, Token![,]>)> {
    match call {
        Expr::Call(call) => Some((&mut call.func, None, &mut call.args)),
        Expr::MethodCall(call) => Some((&mut call.receiver, Some(&call.method), &mut call.args)),
        _ => None,
    }
}

/// Whether control plainly never comes out of `expr`.
pub fn diverges(expr: &Expr, cx: &Context) -> bool {
    match expr {
        Expr::Return(_) => true,
        Expr::Block(syn::ExprBlock { label: None, block, .. }) => {
            matches!(block.stmts.last(), Some(syn::Stmt::Expr(last, _)) if diverges(last, cx))
        }
        _ => matches!(cx.node(expr), Some(Node::Jump(_) | Node::Goto { .. } | Node::Never)),
    }
}

pub fn statement_diverges(stmt: &syn::Stmt, cx: &Context) -> bool {
    matches!(stmt, syn::Stmt::Expr(expr, _) if diverges(expr, cx))
}

/// Whether the value of `expr` may be more than `()`.
pub fn may_have_value(expr: &Expr, cx: &Context) -> bool {
    let of_block = |block: &syn::Block| matches!(block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if may_have_value(tail, cx));
    match expr {
        Expr::Assign(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => false,
        Expr::ForLoop(_) | Expr::While(_) => false,
        Expr::Binary(binary) => !is_compound(&binary.op),
        Expr::If(branch) => branch
            .else_branch
            .as_ref()
            .is_some_and(|(_, other)| of_block(&branch.then_branch) || may_have_value(other, cx)),
        Expr::Match(branch) => branch.arms.iter().any(|arm| may_have_value(&arm.body, cx)),
        Expr::Block(syn::ExprBlock { label: None, block, .. })
        | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => of_block(block),
        Expr::Paren(paren) => may_have_value(&paren.expr, cx),
        Expr::Tuple(tuple) => !tuple.elems.is_empty(),
        _ => match cx.node(expr) {
            Some(Node::Standard(standard)) => !standard.is_unit,
            _ => !diverges(expr, cx),
        },
    }
}

/// `x` for `&x`.
pub fn borrowed_local(operand: &Expr, cx: &Context) -> Option<super::LocalId> {
    let Expr::Reference(borrow) = operand else { return None };
    cx.mentioned(&*borrow.expr).map(|mention| mention.local)
}

/// Whether it has a `break` or a `continue` without a label, for a loop around it.
pub fn jumps_out(expr: &Expr) -> bool {
    search(|finder| finder.visit_expr(expr), unlabelled_jump)
}

/// The test of [`jumps_out`].
pub fn unlabelled_jump(expr: &Expr) -> Search {
    match expr {
        Expr::Break(syn::ExprBreak { label: None, .. })
        | Expr::Continue(syn::ExprContinue { label: None, .. }) => Search::Found,
        Expr::ForLoop(looping) => Search::found_if(jumps_out(&looping.expr)),
        Expr::Loop(_) | Expr::While(_) => Search::Skip,
        _ => Search::Descend,
    }
}

/// Whether it is a loop or a labelled block.
pub fn is_breakable(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::ForLoop(_)
            | Expr::Loop(_)
            | Expr::While(_)
            | Expr::Block(syn::ExprBlock { label: Some(_), .. })
    )
}
