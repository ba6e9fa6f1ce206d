//! What a name in a pattern or an expression stands for.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Expr, Ident, PatIdent};

use super::{is_among, is_capitalised, is_log_macro};
use crate::ir::{Context, Node, StandardMacro, UnknownMacro};
use crate::syntax::tokens::last_name;

/// A name in a pattern is a binding unless it is capitalised.
///
/// Check: the expansion imports the one, and binds a slot or a `()` with the other.
pub fn is_binding(name: &PatIdent) -> bool {
    name.by_ref.is_some()
        || name.mutability.is_some()
        || name.subpat.is_some()
        || !is_capitalised(&name.ident.unraw().to_string())
}

/// In `let LIMIT = ..;` the name is a binding, since a constant could fail to match.
///
/// Check: as for [`is_binding`].
pub fn is_binding_in_upper_case(name: &PatIdent) -> bool {
    !name.ident.unraw().to_string().contains(char::is_lowercase)
}

/// A capitalised callee is a constructor, so a `let` extends the temporaries of its arguments.
///
/// Check: `constructed`. After any other call the source twin uses the value, so it cannot borrow them.
pub fn is_constructor(callee: &Expr) -> bool {
    matches!(callee, Expr::Path(callee) if callee.qself.is_none() && is_capitalised(&last_name(&callee.path)))
}

/// A path in camel case is a unit struct or variant. Any other is a static or a promoted constant.
///
/// Check: `constructed` for the one, and the other is borrowed for `'static`.
pub fn is_unit_value(path: &syn::ExprPath) -> bool {
    let name = last_name(&path.path);
    path.qself.is_none() && is_capitalised(&name) && name.contains(char::is_lowercase)
}

/// rustc promotes a shared borrow of this to a constant.
///
/// Check: it is borrowed for `'static`. In the source twin, nothing else that the machine keeps is promoted.
pub fn is_promoted(value: &Expr, cx: &Context) -> bool {
    match value {
        Expr::Const(_) | Expr::Lit(_) => true,
        Expr::Path(path) => {
            cx.node(value).is_none() && (!is_unit_value(path) || path.path.is_ident("None"))
        }
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter().all(|elem| is_promoted(elem, cx))
        }
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, mutability: None, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. })
        | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => is_promoted(expr, cx),
        Expr::Call(call) if matches!(cx.node(value), Some(Node::Temporary(_))) => {
            is_promoted(&call.args[0], cx)
        }
        _ => false,
    }
}

/// These constructors have no destructor of their own. Check: [`Context::standard_names`].
pub fn is_standard_constructor(name: &str) -> bool {
    is_among(name, "Some None Ok Err")
}

/// The names of the standard prelude that start an expression. No check, since this only spares them a proof.
pub fn is_in_prelude(name: &str) -> bool {
    is_standard_constructor(name)
        || is_among(name, "Box Default From Option Result String Vec drop size_of")
}

/// `Box::pin(f(..))` may be a recursive call, so its type is hidden. Check: it has to be a `Pin`.
pub fn boxed_call(operand: &Expr) -> Option<&Expr> {
    let Expr::Call(call) = operand else { return None };
    let Expr::Path(callee) = &*call.func else { return None };
    let mut names = callee.path.segments.iter().rev().map(|segment| &segment.ident);
    let is_boxed = names.next()? == "pin" && names.next()? == "Box";
    call.args
        .first()
        .filter(|inner| is_boxed && matches!(inner, Expr::Call(_) | Expr::MethodCall(_)))
}

/// The awaited call is to the function itself. One that starts its line is in no `impl`, and one with
/// a visibility is in no trait. No check, since this only leads to an error.
pub fn is_recursive(operand: &Expr, name: &Ident, is_free: bool, is_inherent: bool) -> bool {
    match operand {
        Expr::Call(call) => {
            let callee = quote::ToTokens::to_token_stream(&call.func).to_string();
            (is_free && *name == callee) || (is_inherent && callee == format!("Self :: {name}"))
        }
        Expr::MethodCall(call) => {
            is_inherent
                && call.method == *name
                && matches!(&*call.receiver, Expr::Path(path) if path.path.is_ident("self"))
        }
        _ => false,
    }
}

/// Two names are the same if their text and their hygiene are. Stable Rust shows a span's syntax
/// context only in its `Debug` form, as in `#4 bytes(10..11)`.
///
/// Check: a name that is wrongly left alone finds no slot, since slots are hygienic. If rustc changes
/// that text, the conformance case `from_macro_rules` fails.
pub fn is_same_name(one: &Ident, other: &Ident) -> bool {
    one.unraw() == other.unraw() && hygiene(one.span()) == hygiene(other.span())
}

pub fn hygiene(span: Span) -> Option<String> {
    let debug = format!("{span:?}");
    Some(debug.strip_prefix('#')?.split_once(' ')?.0.to_owned())
}

/// A block that ends in this may never finish. Either way the result is the same: it only makes the
/// machine ready for a move that would otherwise be ruled out.
pub fn may_diverge(last: &Expr, cx: &Context) -> bool {
    match (cx.node(last), last) {
        (Some(Node::Unknown(unknown)), _) => !is_log_macro(&unknown.call),
        (Some(Node::Standard(standard)), _) => {
            is_among(&last_name(&standard.call.path), "panic unreachable todo unimplemented")
        }
        (None, Expr::Call(call)) => !is_constructor(&call.func),
        _ => false,
    }
}

/// This is `todo!()` or the like, and holds no suspension. Check: `diverges`.
pub fn panics(call: &Expr, cx: &Context) -> bool {
    let (Some(Node::Standard(StandardMacro { call: name, .. }))
    | Some(Node::Unknown(UnknownMacro { call: name, .. }))) = cx.node(call)
    else {
        return false;
    };
    is_among(&last_name(&name.path), "panic unreachable todo unimplemented") && !cx.suspends(call)
}

/// The word that best says what a value is: `read` for `socket.read(&mut buf)`.
///
/// Check: it is only used to make up names.
pub fn subject(value: &Expr) -> String {
    match value {
        Expr::Call(call) => subject(super::boxed_call(value).unwrap_or(&call.func)),
        Expr::MethodCall(call) => call.method.unraw().to_string(),
        Expr::Path(syn::ExprPath { path, .. })
        | Expr::Macro(syn::ExprMacro { mac: syn::Macro { path, .. }, .. })
        | Expr::Struct(syn::ExprStruct { path, .. }) => last_name(path),
        Expr::Field(syn::ExprField { member: syn::Member::Named(name), .. }) => {
            name.unraw().to_string()
        }
        Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Try(syn::ExprTry { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. }) => subject(expr),
        _ => "future".to_owned(),
    }
}
