//! What type a local has. `Like` hints only choose between the two forms.
//!
//! Check: `movable`, where an address matters.

use syn::{Expr, Lit, Type};

use super::{is_among, is_constructor, iterates_text};
use crate::ir::{Context, Node, Place, Pointee, TypeHint, is_comparison};
use crate::syntax::tokens::{last_name, replace_words};

pub fn hint_of_type(ty: &Type) -> TypeHint {
    match ty {
        Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) => {
            hint_of_type(elem)
        }
        Type::Reference(reference) if reference.mutability.is_some() => TypeHint::MutRef,
        Type::Reference(_) => TypeHint::SharedRef,
        Type::Path(ty) if ty.qself.is_none() && ty.path.segments.len() == 1 => {
            hint_of_name(&last_name(&ty.path))
        }
        _ => TypeHint::Unknown,
    }
}

/// A type with a name is no `&mut`. That only gives a use after a move a better error.
///
/// Check: `Slot::copy`.
pub fn is_owned_type(ty: &Type) -> bool {
    let is_standard = matches!(hint_of_type(ty), TypeHint::LikeContainer | TypeHint::LikeSmall);
    let has_arguments =
        |ty: &syn::TypePath| ty.path.segments.iter().any(|segment| !segment.arguments.is_none());
    // An alias of a `&mut` is rarely written without its lifetime.
    is_standard
        || matches!(ty, Type::Path(path) if path.qself.is_none() && !has_arguments(path) && hint_of_type(ty) == TypeHint::Unknown && !path.path.is_ident("Self"))
}

/// As [`is_owned_type`].
pub fn is_owned_value(value: &Expr, cx: &Context) -> bool {
    match value {
        Expr::Call(call) if is_constructor(&call.func) => true,
        Expr::Struct(_) => true,
        _ => matches!(hint_of_value(value, cx), TypeHint::LikeContainer | TypeHint::LikeSmall),
    }
}

/// Check: `movable`, since `str` could be the user's own type.
pub fn pointee_of_type(ty: &Type) -> Option<Pointee> {
    match ty {
        Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) => {
            pointee_of_type(elem)
        }
        Type::Reference(syn::TypeReference { mutability: None, elem, .. }) => match &**elem {
            Type::Slice(_) => Some(Pointee::Slice),
            Type::Path(ty) if ty.qself.is_none() && ty.path.is_ident("str") => Some(Pointee::Str),
            _ => None,
        },
        _ => None,
    }
}

pub fn pointee_of_value(value: &Expr, cx: &Context) -> Option<Pointee> {
    match value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. }) => Some(Pointee::Str),
        _ => cx[cx.mentioned(value)?.local].pointee,
    }
}

fn hint_of_name(name: &str) -> TypeHint {
    match name {
        _ if is_among(
            name,
            "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize",
        ) =>
        {
            TypeHint::LikeScalar
        }
        "String" | "Vec" => TypeHint::LikeContainer,
        "Box" | "Rc" | "Arc" | "Duration" => TypeHint::LikeSmall,
        _ => TypeHint::Unknown,
    }
}

pub fn hint_of_value(value: &Expr, cx: &Context) -> TypeHint {
    use TypeHint::*;
    if let Some(node) = cx.node(value) {
        return match node {
            Node::Local(mention) => cx[mention.local].hint,
            Node::Standard(standard) if is_among(&last_name(&standard.call.path), "vec format") => {
                LikeContainer
            }
            _ => Unknown,
        };
    }
    let is_scalar = |side: &Expr| matches!(hint_of_value(side, cx), Scalar | LikeScalar);
    match value {
        Expr::Lit(literal) => match literal.lit {
            Lit::Str(_) | Lit::ByteStr(_) | Lit::CStr(_) => SharedRef,
            _ => Scalar,
        },
        Expr::Reference(reference) if reference.mutability.is_some() => MutRef,
        Expr::Reference(_) => SharedRef,
        Expr::Paren(paren) => hint_of_value(&paren.expr, cx),
        Expr::Cast(cast) => hint_of_type(&cast.ty),
        Expr::Binary(binary) if is_comparison(&binary.op) => Scalar,
        Expr::Binary(binary) => {
            match (hint_of_value(&binary.left, cx), hint_of_value(&binary.right, cx)) {
                (Scalar, Scalar) => Scalar,
                (Scalar | LikeScalar, Scalar | LikeScalar) => LikeScalar,
                _ => Unknown,
            }
        }
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) if is_scalar(expr) => {
            LikeScalar
        }
        Expr::Range(range) if range.start.is_some() => LikeContainer,
        Expr::MethodCall(call) if iterates_text(&call.method) => {
            if pointee_of_value(&call.receiver, cx) == Some(Pointee::Str) {
                LikeContainer
            } else {
                Unknown
            }
        }
        Expr::Call(call) => match &*call.func {
            Expr::Path(callee)
                if callee.path.segments.len() == 2
                    && is_among(&last_name(&callee.path), "new from with_capacity") =>
            {
                hint_of_name(&callee.path.segments[0].ident.to_string())
            }
            _ => Unknown,
        },
        _ => Unknown,
    }
}

/// A function that returns this may fail through a macro such as `bail!`. Check: `transpose`.
pub fn is_result(output: &Type) -> bool {
    match output {
        Type::Group(group) => is_result(&group.elem),
        _ => matches!(output, Type::Path(ty) if last_name(&ty.path) == "Result"),
    }
}

/// A `Result` is coerced only where it is constructed. Check: otherwise the source twin's type does not fit.
pub fn may_coerce(is_result: bool, body: &syn::Block) -> bool {
    let is_plain = |tail: &syn::Stmt| match tail {
        syn::Stmt::Expr(Expr::Call(call), None) => is_constructor(&call.func),
        _ => matches!(tail, syn::Stmt::Expr(Expr::Await(_), None)),
    };
    if !is_result || !body.stmts.last().is_some_and(is_plain) {
        return true;
    }
    let mut is_constructed = false;
    replace_words(quote::ToTokens::to_token_stream(body), &mut |word| {
        let is_unit = || word.after.first().is_some_and(|args| args.to_string() == "(())");
        is_constructed |= (word.ident == "Ok" || word.ident == "Err") && !is_unit();
        None
    });
    is_constructed
}

/// Whether something may move out of this place, as far as the source says. No guess: a local whose
/// type is written as a reference owns nothing.
pub fn may_own(place: &Place<'_>, cx: &Context) -> bool {
    !place.is_indirect
        && cx.mentioned(place.root).is_none_or(|mention| {
            let hint = cx[mention.local].hint;
            !hint.is_reference() && hint != TypeHint::Scalar
        })
}

/// The items of a range have no destructor. Those of `chars()` are only spelled like such.
pub fn hint_of_item(iterable: &Expr, cx: &Context) -> TypeHint {
    match (iterable, hint_of_value(iterable, cx)) {
        (Expr::Range(_), _) => TypeHint::Scalar,
        (Expr::MethodCall(_), TypeHint::LikeContainer) => TypeHint::LikeScalar,
        _ => TypeHint::Unknown,
    }
}

/// Whether the value is spelled like a standard type. Check: `movable`.
pub fn is_like_standard(value: &Expr, cx: &Context) -> bool {
    matches!(hint_of_value(value, cx), TypeHint::LikeScalar | TypeHint::LikeContainer)
}
