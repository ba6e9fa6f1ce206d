//! Reads what the source shows about a type.

use syn::{BinOp, Expr as Syntax, Lit, Pat, Type};

use super::size::is_large;
use crate::names::is_same_name;
use crate::tree::*;

pub fn of_type(ty: &Type) -> Shape {
    match ty {
        Type::Group(group) => of_type(&group.elem),
        Type::Paren(paren) => of_type(&paren.elem),
        Type::Reference(reference) if reference.mutability.is_some() => Shape::MutRef,
        Type::Reference(reference) => match &*reference.elem {
            Type::Path(path) if path.path.is_ident("str") => Shape::Str,
            _ => Shape::SharedRef,
        },
        Type::Ptr(_) | Type::FnPtr(_) => Shape::SharedRef,
        Type::Array(array) => of_parts([of_type(&array.elem)]),
        Type::Tuple(tuple) => of_parts(tuple.elems.iter().map(of_type)),
        Type::Path(path) if path.qself.is_none() && path.path.segments.len() == 1 => {
            of_name(&path.path.segments[0].ident.to_string())
        }
        _ => Shape::Unknown,
    }
}

fn of_name(name: &str) -> Shape {
    match name {
        "bool" | "char" | "f32" | "f64" | "i8" | "i16" | "i32" | "i64" | "i128" | "isize"
        | "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => Shape::Scalar,
        "String" => Shape::Text,
        "Vec" | "VecDeque" | "HashMap" | "BTreeMap" => Shape::Collection,
        "Box" | "Rc" | "Arc" => Shape::Pointer,
        _ => Shape::Unknown,
    }
}

fn of_parts(parts: impl IntoIterator<Item = Shape>) -> Shape {
    let is_copy = parts.into_iter().all(|part| matches!(part, Shape::Scalar | Shape::Copy));
    if is_copy { Shape::Copy } else { Shape::Unknown }
}

/// The shape of `syntax`, whose operands have been taken out.
pub fn of_form(syntax: &Syntax, operands: &[Operand], locals: &Locals) -> Shape {
    let mut shapes = operands.iter().map(|operand| operand.expr.shape(locals));
    match syntax {
        Syntax::Lit(literal) => match literal.lit {
            Lit::Str(_) => Shape::Str,
            Lit::ByteStr(_) | Lit::CStr(_) => Shape::SharedRef,
            _ => Shape::Scalar,
        },
        Syntax::Reference(reference) if reference.mutability.is_some() => Shape::MutRef,
        Syntax::Reference(_) | Syntax::RawAddr(_) => Shape::SharedRef,
        Syntax::Cast(cast) => of_type(&cast.ty),
        Syntax::Paren(_) => shapes.next().unwrap_or(Shape::Unknown),
        Syntax::Binary(both) if is_comparison(both.op) => Shape::Scalar,
        Syntax::Binary(_) | Syntax::Unary(_) if shapes.all(|shape| shape == Shape::Scalar) => {
            Shape::Scalar
        }
        Syntax::Array(_) | Syntax::Tuple(_) | Syntax::Repeat(_) => of_parts(shapes),
        Syntax::Range(_) if shapes.any(|shape| shape == Shape::Scalar) => Shape::Range,
        Syntax::MethodCall(call) => match (shapes.next(), call.method.to_string().as_str()) {
            (Some(Shape::Str | Shape::Text), "len" | "is_empty") => Shape::Scalar,
            (Some(Shape::Str | Shape::Text | Shape::Scalar), "to_string") => Shape::Text,
            (Some(shape), "clone") if shape.is_owned() => shape,
            _ => Shape::Unknown,
        },
        Syntax::Call(_) => operands.first().map_or(Shape::Unknown, |callee| made_by(&callee.expr)),
        _ => Shape::Unknown,
    }
}

/// Recognises `String::new`, `Vec::with_capacity` and their kin.
fn made_by(callee: &Expr) -> Shape {
    let path =
        callee.as_form().and_then(|form| syn::parse2::<syn::Path>(form.template.clone()).ok());
    match path.as_ref().map(|path| Vec::from_iter(&path.segments)).as_deref() {
        Some([owner, function])
            if ["new", "from", "with_capacity", "clone"]
                .iter()
                .any(|name| function.ident == name) =>
        {
            Some(of_name(&owner.ident.to_string())).filter(|shape| shape.is_owned())
        }
        _ => None,
    }
    .unwrap_or(Shape::Unknown)
}

/// An annotation that we cannot read may coerce one kind of reference to another.
pub fn of_binding(init: &Expr, is_annotated: bool, locals: &Locals) -> Shape {
    match init.shape(locals) {
        Shape::Str if is_annotated => Shape::SharedRef,
        shape => shape,
    }
}

/// The shape of what a `for` loop gets from `iterable`.
pub fn of_item(iterable: &Expr, locals: &Locals) -> Shape {
    let yields_scalars = iterable.as_form().is_some_and(|form| match &form.role {
        Role::Method(name) => {
            let is_text = matches!(form.operands[0].expr.shape(locals), Shape::Str | Shape::Text);
            is_text && (name == "chars" || name == "bytes")
        }
        _ => form.shape == Shape::Range,
    });
    if yields_scalars { Shape::Scalar } else { Shape::Unknown }
}

/// Gives each binding of `pattern` what `ty` shows about it.
pub fn spread_type(pattern: &Pattern, ty: &Type, locals: &mut Locals) {
    spread(&pattern.syntax, ty, &pattern.bindings, locals);
}

fn spread(syntax: &Pat, ty: &Type, bindings: &[LocalId], locals: &mut Locals) {
    match (syntax, ty) {
        (Pat::Ident(name), _) if name.by_ref.is_none() => {
            let found = bindings.iter().find(|&&id| is_same_name(&locals[id].name, &name.ident));
            if let (Some(&id), shape) = (found, of_type(ty)) {
                locals[id].large |= is_large(ty);
                locals[id].is_named_value = is_named_value(ty);
                if shape != Shape::Unknown {
                    locals[id].shape = shape;
                }
            }
        }
        (Pat::Reference(inner), Type::Reference(outer)) => {
            spread(&inner.pat, &outer.elem, bindings, locals);
        }
        (Pat::Tuple(parts), Type::Tuple(types))
            if !parts.elems.iter().any(|part| matches!(part, Pat::Rest(_))) =>
        {
            for (part, ty) in parts.elems.iter().zip(&types.elems) {
                spread(part, ty, bindings, locals);
            }
        }
        _ => {}
    }
}

/// `Duration` or `T`. An alias of a `&mut` nearly always shows its lifetime, and `Self` may be one.
pub fn is_named_value(ty: &Type) -> bool {
    let Type::Path(ty) = ty else { return false };
    let is_plain =
        |segment: &syn::PathSegment| segment.arguments.is_none() && segment.ident != "Self";
    ty.qself.is_none() && ty.path.segments.iter().all(is_plain)
}

pub fn is_comparison(op: BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}
