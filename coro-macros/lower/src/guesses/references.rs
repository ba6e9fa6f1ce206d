//! Which references a local may hold. That decides whether `debug` and `inspect` show its value.
//!
//! Check: the lowered twin reads each local that is shown.

use syn::{Expr, GenericArgument, PathArguments, Type};

use super::{hint_of_type, hint_of_value};
use crate::ir::{Context, Node, References, TypeHint};
use crate::syntax::tokens::last_name;

pub fn references_of_type(ty: &Type) -> References {
    let path = match ty {
        Type::Group(syn::TypeGroup { elem, .. })
        | Type::Paren(syn::TypeParen { elem, .. })
        | Type::Array(syn::TypeArray { elem, .. }) => return references_of_type(elem),
        Type::Reference(syn::TypeReference { lifetime: Some(_), mutability: Some(_), .. }) => {
            return References::NamedMut;
        }
        Type::ImplTrait(_) => return References::Shared,
        Type::Path(ty) if ty.qself.is_none() && !ty.path.is_ident("Self") => &ty.path,
        _ => return references_of_hint(hint_of_type(ty)),
    };
    let arguments = path.segments.iter().filter_map(|segment| match &segment.arguments {
        PathArguments::AngleBracketed(list) => Some(&list.args),
        _ => None,
    });
    let inner = arguments.flatten().map(|argument| match argument {
        GenericArgument::Type(ty) => references_of_type(ty),
        _ => References::Mut,
    });
    let inner = inner.max();
    references_of_name(&last_name(path), inner.unwrap_or(References::Mut)).unwrap_or_else(|| {
        // An alias of a `&mut` is rarely written without its lifetime.
        let fields = references_of_hint(hint_of_type(ty)).min(References::MutInField);
        fields.max(inner.unwrap_or(References::None))
    })
}

pub fn references_of_value(value: &Expr, cx: &Context) -> References {
    let named = match (cx.node(value), value) {
        (Some(Node::Local(mention)), _) => Some(cx[mention.local].references),
        (Some(Node::Standard(standard)), _) if last_name(&standard.call.path) == "format" => {
            Some(References::None)
        }
        (None, Expr::Call(call)) => match &*call.func {
            Expr::Path(callee) => callee.path.segments.iter().nth_back(1).and_then(|owner| {
                // `Box::leak` and `Arc::get_mut` do not give their own type.
                let is_own = super::is_among(&last_name(&callee.path), CONSTRUCTORS);
                references_of_name(&owner.ident.to_string(), References::Mut).filter(|_| is_own)
            }),
            _ => None,
        },
        (None, Expr::Range(range)) => {
            range.start.iter().chain(&range.end).map(|bound| references_of_value(bound, cx)).max()
        }
        (None, Expr::Repeat(repeat)) => Some(references_of_value(&repeat.expr, cx)),
        _ => None,
    };
    named.unwrap_or_else(|| references_of_hint(hint_of_value(value, cx)))
}

const CONSTRUCTORS: &str = "new from clone with_capacity from_secs from_millis";

pub fn references_of_hint(hint: TypeHint) -> References {
    match hint {
        TypeHint::Scalar | TypeHint::LikeScalar => References::None,
        TypeHint::SharedRef | TypeHint::LikeContainer => References::Shared,
        TypeHint::MutRef | TypeHint::LikeSmall | TypeHint::Unknown => References::Mut,
    }
}

/// Those of a standard type, given those of its type argument.
fn references_of_name(name: &str, inner: References) -> Option<References> {
    match name {
        "String" | "Duration" => Some(References::None),
        "Vec" | "Rc" | "Arc" => Some(inner.min(References::Shared)),
        "Box" => Some(inner),
        _ => None,
    }
}
