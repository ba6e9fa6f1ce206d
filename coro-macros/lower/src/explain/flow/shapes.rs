//! What the spelling of a declaration says about a local's type, beyond the hints that the passes rely on.

use std::collections::{BTreeMap, BTreeSet};

use syn::{Expr, Pat, UnOp};

use super::moves::is_plain;
use crate::ir::{self, Context, LocalId, Node, Place, pattern};
use crate::syntax::tokens::last_name;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// The language indexes it by a number, with no call.
    Array,
    /// The language dereferences it, with no call.
    Box,
    /// An `Rc`, an `Arc` or a guard, whose fields are those of what it points at.
    SmartPointer,
    /// A binding in a pattern that was matched against a reference.
    Reference,
}

#[derive(Default)]
pub struct Shapes {
    by_local: BTreeMap<LocalId, Shape>,
    /// The enums out of whose variants a pattern may move. rustc keeps the rest of one for its drop.
    pub taken_apart: BTreeSet<LocalId>,
}

impl Shapes {
    pub fn is_reference(&self, local: LocalId) -> bool {
        self.by_local.get(&local) == Some(&Shape::Reference)
    }

    /// Notes what binding `pat` to `value` says of its names.
    pub fn note(&mut self, pat: &Pat, value: &Expr, cx: &Context) {
        let matched = cx.mentioned(value).map(|mention| mention.local);
        let is_reference = matches!(value, Expr::Reference(_))
            || matched.is_some_and(|it| cx[it].hint.is_reference() || self.is_reference(it));
        let shape = match pat {
            Pat::Tuple(_) | Pat::TupleStruct(_) | Pat::Struct(_) | Pat::Slice(_)
                if is_reference =>
            {
                Some(Shape::Reference)
            }
            _ => pattern::plain_binding(pat).and_then(|_| shape_of(value, cx)),
        };
        let locals = cx.bindings(pat).into_iter().map(|binding| binding.local);
        self.by_local.extend(locals.filter_map(|local| Some((local, shape?))));
    }

    /// Notes that `pat` is one of several that `scrutinee` may match.
    pub fn note_alternative(&mut self, pat: &Pat, scrutinee: &Expr, cx: &Context) {
        let (pat, _) = pattern::split_guard(pat.clone());
        let opens_variant = matches!(pat, Pat::TupleStruct(_) | Pat::Struct(_) | Pat::Or(_));
        let owned = cx.mentioned(scrutinee).map(|mention| mention.local).filter(|&local| {
            opens_variant
                && pattern::may_move(&pat)
                && !is_plain(local, cx)
                && !self.is_reference(local)
        });
        self.taken_apart.extend(owned);
    }

    /// The local that is borrowed on the way to `place`, by a call of `Deref` or `Index` that is not written.
    pub fn borrowed_to_reach(&self, place: &Expr, cx: &Context) -> Option<LocalId> {
        let local = cx.mentioned(Place::of(place).root)?.local;
        let is_call = match (first_step(place)?, self.by_local.get(&local)) {
            (_, Some(Shape::Reference)) => false,
            (_, Some(Shape::SmartPointer)) => true,
            (Expr::Index(step), Some(Shape::Array)) => matches!(*step.index, Expr::Range(_)),
            (Expr::Field(_), _) | (Expr::Unary(_), Some(Shape::Box)) => false,
            _ => true,
        };
        (is_call && !is_plain(local, cx)).then_some(local)
    }
}

/// The field, the index or the `*` that is applied to the root of a place.
fn first_step(place: &Expr) -> Option<&Expr> {
    match place {
        Expr::Paren(inner) => first_step(&inner.expr),
        Expr::Field(syn::ExprField { base, .. })
        | Expr::Index(syn::ExprIndex { expr: base, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: base, .. }) => {
            first_step(base).or(Some(place))
        }
        _ => None,
    }
}

fn shape_of(value: &Expr, cx: &Context) -> Option<Shape> {
    match (cx.node(value), value) {
        (Some(Node::Temporary(_)), _) => shape_of(ir::operand_of(value)?, cx),
        (Some(_), _) => None,
        (_, Expr::Array(_) | Expr::Repeat(_)) => Some(Shape::Array),
        (_, Expr::Try(attempt)) => shape_of(&attempt.expr, cx),
        (_, Expr::MethodCall(call)) => match call.method.to_string().as_str() {
            "unwrap" | "expect" => shape_of(&call.receiver, cx),
            "lock" | "read" | "write" | "borrow" | "borrow_mut" if call.args.is_empty() => {
                Some(Shape::SmartPointer)
            }
            _ => None,
        },
        (_, Expr::Call(call)) => {
            let Expr::Path(syn::ExprPath { path, .. }) = &*call.func else { return None };
            let owner = path.segments.iter().nth_back(1)?.ident.to_string();
            match (owner.as_str(), last_name(path).as_str()) {
                ("Box", "new") => Some(Shape::Box),
                ("Rc" | "Arc", "new" | "clone") => Some(Shape::SmartPointer),
                _ => None,
            }
        }
        _ => None,
    }
}
