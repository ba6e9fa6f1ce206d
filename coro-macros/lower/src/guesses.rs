//! Everything that the compiler concludes from how a name is spelled.
//!
//! A macro sees neither types nor what a name means. So each guess here says what makes it safe:
//! code that fails to compile if the guess is wrong, or that the result is the same either way.

use proc_macro2::{Delimiter, Span, TokenTree};
use syn::ext::IdentExt;
use syn::{Expr, Ident, Lit, Macro, Pat, PatIdent, Type};

use crate::ir::{
    Access, Borrower, Context, Local, LocalId, Node, Place, TypeHint, UnknownMacro, Usage, Use,
    base_of, is_comparison, pattern,
};
use crate::syntax::format_string::captured_names;
use crate::syntax::tokens::{Word, for_each_token, is_punct, last_name, replace_words};

fn is_among(name: &str, names: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known == name)
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

// Names in patterns and expressions.

/// A name in a pattern is a binding unless it is capitalised.
///
/// Check: the expansion imports the one, and binds a slot or a `()` with the other.
pub fn is_binding(name: &PatIdent) -> bool {
    name.by_ref.is_some()
        || name.mutability.is_some()
        || name.subpat.is_some()
        || !is_capitalised(&name.ident.unraw().to_string())
}

/// A capitalised callee is a constructor, so a `let` extends the temporaries of its arguments.
///
/// Check: `constructed`. After any other call the copy uses the value, so it cannot borrow them.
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
/// Check: it is borrowed for `'static`. In the copy, nothing else that the machine keeps is promoted.
pub fn is_promoted(value: &Expr, cx: &Context) -> bool {
    match value {
        Expr::Lit(_) => true,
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

// Types. `Like` hints only choose between the two forms. Check: `movable`, where an address matters.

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
            if hint_of_value(&call.receiver, cx) == SharedRef { LikeContainer } else { Unknown }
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

/// A `Result` is coerced only where it is constructed. Check: otherwise the copy's type does not fit.
pub fn may_coerce(is_result: bool, body: &syn::Block) -> bool {
    let mut is_constructed = false;
    replace_words(quote::ToTokens::to_token_stream(body), &mut |word| {
        let is_unit = word.after.first().is_some_and(|args| args.to_string() == "(())");
        is_constructed |= (word.ident == "Ok" || word.ident == "Err") && !is_unit;
        None
    });
    !is_result || is_constructed
}

// Methods.

/// On a `movable` type, this method borrows the receiver and keeps nothing of it.
///
/// Check: rustc borrow-checks a machine by value as it stands.
pub fn is_brief_method(name: &Ident) -> bool {
    is_among(
        &name.to_string(),
        "push push_str pop clear len is_empty contains starts_with ends_with clone to_string \
         to_owned to_uppercase to_lowercase to_ascii_uppercase to_ascii_lowercase",
    )
}

/// On a reference, this method gives a `movable` iterator.
pub fn iterates_text(name: &Ident) -> bool {
    name == "chars" || name == "bytes"
}

/// This method takes `&self` and is used by name so widely that asking rustc would only add lines.
///
/// Check: the receiver stays in its slot, from where rustc lets nothing move.
pub fn borrows_receiver(name: &Ident) -> bool {
    is_among(
        &name.to_string(),
        "len is_empty clone to_string to_owned to_vec iter iter_mut as_ref as_mut as_str as_bytes \
         as_slice as_deref as_path is_some is_none is_ok is_err contains contains_key starts_with \
         ends_with trim lock borrow borrow_mut push push_str extend_from_slice",
    )
}

/// This method takes `self`.
///
/// Check: `consumed`, which lets nothing borrow the receiver.
pub fn consumes_receiver(name: &Ident) -> bool {
    name.to_string().starts_with("into") || unwraps(name)
}

/// A method with this name takes a field by value. Check: as for [`consumes_receiver`].
pub fn consumes_field(call: &syn::ExprMethodCall) -> bool {
    receiver_use(Some(&call.method), call.args.iter(), false) == ReceiverUse::Consumed
        || consumes_receiver(&call.method)
        || is_among(&call.method.to_string(), "or and xor flatten transpose")
}

/// rustc is asked whether this call consumes a field. Check: if it is not, nothing can move from there.
pub fn may_consume_field(call: &syn::ExprMethodCall, cx: &Context) -> bool {
    let place = Place::of(&call.receiver);
    let is_shared =
        cx.mentioned(place.root).is_some_and(|root| cx[root.local].hint == TypeHint::LikeSmall);
    let borrows = "get get_mut insert remove entry clear pop take read write flush load store set fetch_add \
                   fetch_sub keys values first last chars elapsed notify_one notify_waiters";
    !place.fields.is_empty()
        && !place.is_indirect
        && !is_shared
        && receiver_use(Some(&call.method), call.args.iter(), false) == ReceiverUse::Unknown
        && !is_among(&call.method.to_string(), borrows)
}

/// If an `Option` or a `Result` has this method, it takes `self`.
pub fn unwraps(name: &Ident) -> bool {
    is_among(
        &name.to_string(),
        "unwrap expect unwrap_or unwrap_or_default unwrap_or_else ok_or ok_or_else map_err and_then",
    )
}

// Macros.

/// This is the standard macro of its name. Check: [`Context::standard_names`].
pub fn may_be_standard(call: &Macro) -> bool {
    let segments = &call.path.segments;
    segments.len() == 1 || is_among(&segments[0].ident.to_string(), "std core alloc")
}

/// This macro gives a constant, and names no local. Check: it is given no slot to find.
pub fn is_constant_macro(name: &str) -> bool {
    is_among(
        name,
        "cfg concat env file include_bytes include_str line module_path offset_of option_env stringify",
    )
}

/// This macro names nothing of the user's but what its arguments do. Check: the copy is the same.
pub fn names_no_item(name: &str) -> bool {
    is_among(
        name,
        "await_task yield_now join try_join select assert assert_eq assert_ne dbg eprint eprintln \
                    format matches panic pin print println todo unreachable vec write writeln trace debug \
                    info warn error anyhow bail ensure",
    )
}

/// This macro declares items. Check: it is moved to where a `let` in it would be of no use.
pub fn declares_items(call: &Macro) -> bool {
    is_among(&last_name(&call.path), "thread_local task_local lazy_static pin_project bitflags")
}

/// `tokio::pin!(x);` and `pin_mut!(x);` mean `let mut x = pin!(x);`.
///
/// Check: in dead code, the real macro has to leave a `Pin` in `x`.
pub fn pins_in_place(call: &Macro) -> bool {
    is_among(&last_name(&call.path), "pin pin_mut")
}

/// In this macro, `key = value` assigns nothing and `?x` is short for `x = ?x`.
///
/// Check: if not, what is left of a renamed `self` does not resolve.
pub fn is_log_macro(call: &Macro) -> bool {
    let name = last_name(&call.path);
    is_among(name.trim_end_matches("_span"), "trace debug info warn error event span log")
}

/// This macro formats its arguments and never quotes them. No check: a wrong guess could only make
/// a message say `this` for `self`.
pub fn only_formats(call: &Macro) -> bool {
    is_among(&last_name(&call.path), "panic anyhow bail format_err eyre json")
}

/// The crate of a macro whose expansion we know. Check: [`Context::library_macros`].
pub fn library_of(call: &Macro) -> Option<Ident> {
    let (name, root) = (last_name(&call.path), &call.path.segments[0].ident);
    let library = match name.as_str() {
        "json" => "serde_json",
        "anyhow" | "bail" | "ensure" | "format_err" => "anyhow",
        _ if !is_log_macro(call) => return None,
        _ if root == "log" => "log",
        _ => "tracing",
    };
    Some(Ident::new(library, root.span()))
}

/// A library's macro that is no place, and leaves no temporary in the statement around it.
///
/// Check: as for [`library_of`].
pub fn has_no_temporaries(call: &Macro) -> bool {
    let tokens = Vec::from_iter(call.tokens.clone());
    let is_plain = match &tokens[..] {
        [TokenTree::Group(group)] => {
            group.delimiter() == Delimiter::Brace || group.stream().is_empty()
        }
        [TokenTree::Ident(word)] => is_among(&word.to_string(), "null true false"),
        _ => matches!(tokens[..], [TokenTree::Literal(_)]),
    };
    library_of(call).is_some_and(|library| library != "serde_json" || is_plain)
}

/// The argument at this index is an error, if it is the last. The macro evaluates it once or not at all.
///
/// Check: in the copy it has a `break`, which no closure could hold, and a lone local is `consumed`.
pub fn error_argument(call: &Macro) -> Option<usize> {
    match last_name(&call.path).as_str() {
        "anyhow" | "bail" | "eyre" | "format_err" => Some(0),
        "ensure" => Some(1),
        _ => None,
    }
}

/// What an unknown macro is given of a local in a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacroUse {
    /// The place itself, to look at.
    Shared,
    /// The local is a `&mut`, and the macro gets a reborrow.
    Reborrowed,
    /// A `&mut` to the local, which the macro's arguments spell `(*x)`.
    Exclusive,
}

/// Check: rustc rejects a change to what `view!` shows, and the copy borrows as the machine does.
pub fn macro_use(unknown: &UnknownMacro, name: &Ident, local: &Local) -> MacroUse {
    let mut is_changed = false;
    let definitions = unknown.definitions.iter().map(|definition| definition.mac.tokens.clone());
    replace_words(definitions.chain([unknown.call.tokens.clone()]).collect(), &mut |word| {
        is_changed |= is_same_name(word.ident, name) && changes_local(&unknown.call, &word);
        None
    });
    match local.hint {
        TypeHint::MutRef if is_changed && !local.is_mutable => MacroUse::Reborrowed,
        _ if is_changed && local.is_mutable => MacroUse::Exclusive,
        _ => MacroUse::Shared,
    }
}

fn changes_local(call: &Macro, word: &Word<'_>) -> bool {
    let mut after = word.after;
    let mut method = None;
    while let [dot, member, rest @ ..] = after
        && is_punct(dot, '.')
    {
        let is_called = matches!(rest, [TokenTree::Group(args), ..] if args.delimiter() == Delimiter::Parenthesis);
        method = method.or(is_called.then(|| member.to_string()));
        after = rest;
    }
    let is_assigned = match after {
        [TokenTree::Punct(op), equals, ..] if "+-*/%|&^".contains(op.as_char()) => {
            is_punct(equals, '=')
        }
        [equals, next, ..] => {
            is_punct(equals, '=')
                && !is_punct(next, '=')
                && !is_punct(next, '>')
                && !is_log_macro(call)
        }
        _ => false,
    };
    let changes = |name: &str| {
        name.ends_with("_mut")
            || is_among(
                name,
                "next pop pop_front pop_back push push_str insert remove take clear drain recv try_recv read write flush",
            )
    };
    is_assigned
        || matches!(word.before, [.., and, TokenTree::Ident(word)] if is_punct(and, '&') && word == "mut")
        || method.is_some_and(|name| changes(&name))
        || (word.before.is_empty() && last_name(&call.path).contains("write"))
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

/// A closure whose parameters have no types can be written only once, so rustc cannot be asked about
/// its call. Then a method consumes a temporary unless it is known to borrow, and a local only if
/// it is known to consume.
///
/// Check: as for [`consumes_receiver`] and [`borrows_receiver`].
pub fn consumes_with_closure(name: &Ident, is_temporary: bool) -> bool {
    let name = name.to_string();
    let consumes = "map filter filter_map flat_map take_while skip_while map_while scan inspect fold for_each \
                    then max_by_key min_by_key max_by min_by partition reduce or_else map_or map_or_else map_ok \
                    is_some_and is_none_or is_ok_and is_err_and inspect_err with_context and_modify \
                    or_insert_with_key for_each_concurrent";
    let borrows = "any all find find_map position rposition try_for_each try_fold retain retain_mut sort_by \
                   sort_by_key sort_unstable_by sort_unstable_by_key dedup_by dedup_by_key binary_search_by \
                   binary_search_by_key partition_point with split trim_matches trim_start_matches \
                   trim_end_matches take_if next_if";
    is_among(&name, consumes) || (is_temporary && !is_among(&name, borrows))
}

/// How a call treats a receiver that it may own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReceiverUse {
    Borrowed,
    Consumed,
    /// rustc has to be asked.
    Unknown,
}

/// `method` is `None` for a callee.
pub fn receiver_use<'a>(
    method: Option<&Ident>,
    mut args: impl Iterator<Item = &'a Expr>,
    is_temporary: bool,
) -> ReceiverUse {
    let is_untyped = |arg: &Expr| matches!(arg, Expr::Closure(closure) if closure.inputs.iter().any(|input| !matches!(input, Pat::Type(_))));
    match (method, args.any(is_untyped)) {
        (Some(method), _) if borrows_receiver(method) => ReceiverUse::Borrowed,
        (Some(method), needs_types)
            if consumes_receiver(method) && (is_temporary || needs_types) =>
        {
            ReceiverUse::Consumed
        }
        (Some(method), true) if consumes_with_closure(method, is_temporary) => {
            ReceiverUse::Consumed
        }
        (_, true) => ReceiverUse::Borrowed,
        (_, false) => ReceiverUse::Unknown,
    }
}

/// The local that a receiver is, if nothing in the source says that the call leaves it.
pub fn movable_receiver(receiver: &Expr, cx: &Context) -> Option<LocalId> {
    let place = Place::of(receiver);
    if !place.is_whole() || !may_own(&place, cx) {
        return None;
    }
    match cx.node(place.root)? {
        Node::Local(mention) => (mention.usage != Usage::Again).then_some(mention.local),
        Node::Temporary(temporary) => temporary.local,
        _ => None,
    }
}

/// A pattern that binds every part leaves nothing to drop, unless a type in it implements `Drop`.
///
/// Check: [`prove_nothing_is_left`].
pub fn leaves_nothing(pat: &Pat) -> bool {
    let is_standard =
        |part: &Pat| pattern::constructor(part).is_some_and(|name| is_standard_constructor(&name));
    pattern::takes_all(pat) && pattern::inner_constructors(pat).into_iter().all(is_standard)
}

/// Has the standard constructors proved, and says whether the scrutinee needs `destructured` too.
pub fn prove_nothing_is_left(patterns: &[&Pat], cx: &mut Context) -> bool {
    let inner = patterns.iter().flat_map(|pat| pattern::inner_constructors(pat));
    cx.standard_names.extend(
        inner.filter_map(pattern::constructor).filter(|name| is_standard_constructor(name)),
    );
    patterns
        .iter()
        .flat_map(|pat| pattern::alternatives(pat))
        .any(|whole| pattern::constructor(whole).is_some())
}

/// Whether the value is spelled like a standard type. Check: `movable`.
pub fn is_like_standard(value: &Expr, cx: &Context) -> bool {
    matches!(hint_of_value(value, cx), TypeHint::LikeScalar | TypeHint::LikeContainer)
}

/// The local that a scrutinee is the whole of, if a pattern could move out of it.
pub fn whole_owner(scrutinee: &Expr, cx: &Context) -> Option<LocalId> {
    let place = Place::of(scrutinee);
    match cx.node(place.root).filter(|_| place.is_whole() && may_own(&place, cx))? {
        Node::Local(mention) => Some(mention.local),
        Node::Temporary(temporary) => temporary.local,
        _ => None,
    }
}

/// Nothing moves out of such a place.
pub fn is_indexed(place: &Expr) -> bool {
    std::iter::successors(Some(place), |place| base_of(place))
        .any(|place| matches!(place, Expr::Index(_)))
}

/// The local that holds a receiver which is taken to be consumed.
///
/// Check: `consumed`, and the copy binds the receiver so that it cannot change. That makes the call a
/// temporary scope, so its arguments must have no temporaries.
pub fn consumes_place(call: &syn::ExprMethodCall, cx: &Context) -> Option<LocalId> {
    let place = Place::of(&call.receiver);
    let mention = cx
        .mentioned(place.root)
        .filter(|mention| mention.usage != Usage::Again && may_own(&place, cx))?;
    let is_consumed = match place.is_whole() {
        true => receiver_use(Some(&call.method), call.args.iter(), false) == ReceiverUse::Consumed,
        false => consumes_field(call),
    };
    let has_temporaries = call.args.iter().any(|arg| {
        cx.contains(arg, |node| matches!(node, Node::Temporary(_) | Node::Wait(_)))
            && !is_scoped(arg, cx)
    });
    (is_consumed && !has_temporaries).then_some(mention.local)
}

fn is_scoped(arg: &Expr, cx: &Context) -> bool {
    matches!(cx.node(arg), Some(Node::Standard(standard)) if standard.is_temporary_scope)
        && !cx.suspends(arg)
}

/// A `move` closure with this use captures all of the local, and not only some fields.
///
/// Check: the copy moves the local as the machine does.
pub fn captures_all(used: &Use, closure: &Expr, cx: &Context) -> bool {
    if used.lent_to != Some(Borrower::UnknownMacro) {
        return used.field.is_none() && (used.access != Access::Parts || used.is_discriminated);
    }
    let name = &cx[used.mention.local].name;
    cx.contains(closure, |node| matches!(node, Node::Unknown(unknown) if fields_in_macro(&unknown.call, name).is_none()))
}

/// A macro with a format string adds no field to its arguments. No check: see `docs/differences.md`.
pub fn is_formatted_whole(name: &Ident, closure: &Expr, cx: &Context) -> bool {
    let has_string = |call: &Macro| call.tokens.to_string().contains('"');
    cx.contains(closure, |node| {
        matches!(node, Node::Unknown(UnknownMacro { call, .. })
            if (is_log_macro(call) || only_formats(call)) && has_string(call)
                && fields_in_macro(call, name).is_none())
    })
}

/// The fields of a local that a macro names. `None` if it names the whole.
pub fn fields_in_macro(call: &Macro, name: &Ident) -> Option<Vec<syn::Member>> {
    let mut fields = Some(Vec::new());
    for_each_token(call.tokens.clone(), &mut |token| {
        fields.take_if(|_| matches!(token, TokenTree::Literal(literal) if captured_names(literal).contains(&name.to_string())));
    });
    replace_words(call.tokens.clone(), &mut |word| {
        let field = match word.after {
            _ if !is_same_name(word.ident, name) => return None,
            [_, _, TokenTree::Group(args), ..] if args.delimiter() == Delimiter::Parenthesis => {
                None
            }
            [dot, member, ..] if is_punct(dot, '.') => syn::parse2(member.clone().into()).ok(),
            _ => None,
        };
        fields = fields.take().zip(field).map(|(fields, field)| [fields, vec![field]].concat());
        None
    });
    fields
}
