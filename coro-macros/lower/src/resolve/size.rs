//! Reads what the source shows about a size. A large local stays in a slot, since a field is moved
//! at each resume. A wrong guess changes nothing that the function does.

use syn::{Expr, GenericArgument, Lit, Path, PathArguments, PathSegment, Type};

use crate::names::is_capitalised;

/// An array with more elements than this is large.
const LARGE: usize = 32;

pub fn is_large(ty: &Type) -> bool {
    match ty {
        Type::Array(array) => is_long(&array.len) || is_large(&array.elem),
        Type::Group(group) => is_large(&group.elem),
        Type::Tuple(tuple) => tuple.elems.iter().any(is_large),
        Type::Path(ty) => has_large_argument(&ty.path),
        _ => false,
    }
}

pub fn is_large_value(value: &Expr) -> bool {
    match value {
        Expr::Repeat(array) => is_long(&array.len) || is_large_value(&array.expr),
        Expr::Array(array) => array.elems.len() > LARGE || array.elems.iter().any(is_large_value),
        Expr::Group(group) => is_large_value(&group.expr),
        Expr::Tuple(tuple) => tuple.elems.iter().any(is_large_value),
        Expr::Struct(literal) => literal.fields.iter().any(|field| is_large_value(&field.expr)),
        Expr::Call(call) if let Expr::Path(callee) = &*call.func => {
            let path = &callee.path;
            let constructs = path.segments.iter().any(|part| is_capitalised(&part.ident));
            let holds_large = !is_on_heap(path) && call.args.iter().any(is_large_value);
            constructs && (has_large_argument(path) || holds_large)
        }
        _ => false,
    }
}

/// `Ring<u8, 4096>` or `MaybeUninit<[u8; 4096]>`.
fn has_large_argument(path: &Path) -> bool {
    let is_large_argument = |argument: &GenericArgument| match argument {
        GenericArgument::Type(ty) => is_large(ty),
        GenericArgument::Const(length) => is_long(length),
        _ => false,
    };
    !is_on_heap(path)
        && path.segments.iter().any(|part| match &part.arguments {
            PathArguments::AngleBracketed(list) => list.args.iter().any(is_large_argument),
            _ => false,
        })
}

fn is_on_heap(path: &Path) -> bool {
    let owners = ["Box", "Rc", "Arc", "Sender", "Receiver"];
    let has_capacity = |part: &PathSegment| matches!(&part.arguments, PathArguments::AngleBracketed(list) if list.args.len() > 1);
    path.segments.iter().any(|part| {
        owners.iter().any(|owner| part.ident == owner)
            || (part.ident == "Vec" && !has_capacity(part))
    })
}

/// A length that is not a number may be anything.
fn is_long(length: &Expr) -> bool {
    match length {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => {
            number.base10_parse().is_ok_and(|length: usize| length > LARGE)
        }
        _ => true,
    }
}
