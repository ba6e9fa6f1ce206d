//! What a macro does with its arguments.

use proc_macro2::{Delimiter, Spacing, TokenTree};
use syn::ext::IdentExt;
use syn::{Expr, Ident, Macro};

use super::{is_among, is_same_name};
use crate::ir::{Access, Borrower, Context, Local, Node, TypeHint, UnknownMacro, Use};
use crate::syntax::format_string::captured_names;
use crate::syntax::tokens::{
    Word, for_each_token, is_punct, last_name, replace_words, starts_with_equals,
};

/// This is the standard macro of its name. Check: [`Context::standard_names`].
pub fn may_be_standard(call: &Macro) -> bool {
    let segments = &call.path.segments;
    segments.len() == 1 || is_among(&segments[0].ident.to_string(), "std core alloc mem pin ptr")
}

/// This macro gives a constant, and uses no local.
///
/// Check: [`Context::standard_calls`], if its arguments could name one.
pub fn is_constant_macro(name: &str) -> bool {
    is_among(
        name,
        "cfg concat env file include_bytes include_str line module_path offset_of option_env stringify",
    )
}

/// This macro names nothing of the user's but what its arguments do. Check: the twins call it too.
pub fn names_no_item(name: &str) -> bool {
    is_among(
        name,
        "await_task yield_now yield_value wait_until join try_join select assert assert_eq assert_ne dbg eprint eprintln \
                    format matches panic pin print println todo unreachable vec write writeln trace debug \
                    info warn error anyhow bail ensure",
    )
}

/// This macro declares items. Check: it is moved to where a `let` in it would be of no use.
pub fn declares_items(call: &Macro) -> bool {
    is_among(&last_name(&call.path), "thread_local task_local lazy_static pin_project bitflags")
}

/// Gives a macro braces if it may be several statements or end in `;`, and the source twin can prove what it
/// declares. Any other has to be an expression, which declares nothing.
///
/// Check: either way, rustc refuses a macro that is not.
pub fn enclose_if_statements(call: &Expr, cx: &mut Context) {
    let is_enclosed = matches!(cx.node(call), Some(Node::Unknown(it)) if may_be_statements(it, cx));
    if let Some(Node::Unknown(unknown)) = cx.node_mut(call) {
        unknown.is_enclosed = is_enclosed;
    }
}

fn may_be_statements(unknown: &UnknownMacro, cx: &Context) -> bool {
    let call = &unknown.call;
    let is_own = call
        .path
        .get_ident()
        .is_some_and(|name| super::is_redefined(&name.to_string(), name.span()));
    let is_expression = !is_own
        && (call.path.is_ident("panic") || library_of(call, cx).is_some_and(|it| it != "log"));
    // The proof expands the macro again in an `async` block, which no jump leaves and where a closure would have
    // another type. It cannot see every item, nor a `let` that hides a function.
    let keywords = "async break continue const enum fn mod static struct trait type union use";
    let mut is_unprovable = unknown.has_error;
    for_each_token(call.tokens.clone(), &mut |token| {
        is_unprovable |= match token {
            TokenTree::Ident(word) => is_among(&word.to_string(), keywords),
            _ => is_punct(token, '|'),
        };
    });
    replace_words(call.tokens.clone(), &mut |word| {
        let name = word.ident.unraw().to_string();
        let is_called = matches!(word.after, [TokenTree::Group(_), ..]);
        is_unprovable |=
            !is_called && !super::is_capitalised(&name) && cx.item_names.contains_key(&name);
        None
    });
    !is_expression && !is_unprovable && !cx.options.is_by_value()
}

/// `tokio::pin!(x);` and `pin_mut!(x);` mean `let mut x = pin!(x);`.
///
/// Check: in dead code, the real macro has to leave a `Pin` in `x`.
pub fn pins_in_place(call: &Macro) -> bool {
    is_among(&last_name(&call.path), "pin pin_mut")
}

/// In this macro, `key = value` assigns nothing and `?x` is short for `x = ?x`.
///
/// Check: if not, a key does not resolve to the local: `self` resolves to nothing, and any other to a type without methods.
pub fn is_log_macro(call: &Macro) -> bool {
    let name = last_name(&call.path);
    is_among(name.trim_end_matches("_span"), "trace debug info warn error event span log")
}

/// How many arguments of a log macro come before its fields: the level of `event!`, the logger of `slog`'s macros, or what a
/// macro of the crate's own takes as an `expr`.
///
/// Check: as for [`is_log_macro`] if it is too low. If it is too high, a field such as `self.id` gets parentheses, which no log
/// macro takes.
pub fn leading_values(call: &Macro, cx: &Context) -> usize {
    let (name, root) = (last_name(&call.path), &call.path.segments[0].ident);
    let is_imported_from = |library: &str| super::is_imported_from(library, &name, root.span());
    let is_linked = cx.options.dependencies.0;
    let is_from_slog = match call.path.get_ident() {
        Some(_) if is_imported_from("tracing") => false,
        Some(_) if is_imported_from("slog") => true,
        Some(_) => is_linked("slog") && !is_linked("tracing") && !is_imported_from("log"),
        None => root == "slog",
    };
    let has_one = is_from_slog || is_among(&name, "event log span");
    super::leading_expressions(call).max(usize::from(has_one))
}

/// This log macro has no value, so it is usually a whole statement. Check: if not, the lowered twin may refuse it.
pub fn is_log_statement(call: &Macro) -> bool {
    is_log_macro(call) && !last_name(&call.path).ends_with("span")
}

/// This macro of a crate that we know takes any expression where it takes the local `name`. It does not if a `move` closure
/// names that local, or if it may print the expression, as an `ensure!` without a message does. A macro in its arguments
/// may hide either, but in a log macro that is rarer than a borrow of another field.
///
/// Check: another macro gets the same tokens in the machine and in the lowered twin, and no closure can move the local.
pub fn takes_expressions(call: &Macro, name: &Ident, cx: &Context) -> bool {
    let is_message = |pair: &[TokenTree]| {
        is_punct(&pair[0], ',')
            && matches!(&pair[1], TokenTree::Literal(text) if text.to_string().starts_with('"'))
    };
    let is_printed = last_name(&call.path) == "ensure"
        && !Vec::from_iter(call.tokens.clone()).windows(2).any(is_message);
    let mut tokens = Vec::new();
    for_each_token(call.tokens.clone(), &mut |token| tokens.push(token.clone()));
    let is_moved = (tokens.iter())
        .skip_while(|token| !matches!(token, TokenTree::Ident(word) if word == "move"))
        .any(|token| matches!(token, TokenTree::Ident(word) if is_same_name(word, name)));
    let has_macro = tokens.windows(2).any(|pair| match pair {
        [TokenTree::Ident(word), TokenTree::Punct(bang)] => {
            (bang.as_char(), bang.spacing()) == ('!', Spacing::Alone)
                && !is_among(&word.to_string(), "if while match format json matches vec")
        }
        _ => false,
    });
    library_of(call, cx).is_some()
        && !is_printed
        && !is_moved
        && (is_log_macro(call) || !(has_macro || is_called_by_own_path(call, cx)))
}

/// `errors::bail!(..)` may be the user's own, and the proof that it is a library's would then refuse it.
///
/// Check: it is treated as any unknown macro is.
pub fn is_called_by_own_path(call: &Macro, cx: &Context) -> bool {
    call.path.get_ident().is_none()
        && library_of(call, cx).is_none_or(|it| it != call.path.segments[0].ident)
}

/// The crate of a macro whose expansion we know, if the user's crate depends on it.
///
/// Check: [`Context::library_macros`], wherever that knowledge is used.
pub fn library_of(call: &Macro, cx: &Context) -> Option<Ident> {
    let (name, root) = (last_name(&call.path), &call.path.segments[0].ident);
    let libraries: &[&str] = match name.as_str() {
        "json" => &["serde_json"],
        "anyhow" => &["anyhow"],
        "eyre" => &["eyre"],
        "bail" | "ensure" | "format_err" => &["anyhow", "eyre"],
        _ if is_log_macro(call) => &["tracing", "log"],
        _ => return None,
    };
    let named = libraries.iter().find(|library| root == library && call.path.segments.len() > 1);
    let mut linked = libraries.iter().filter(|library| cx.options.dependencies.0(library));
    let imported =
        || linked.clone().find(|library| super::is_imported_from(library, &name, root.span()));
    let library = named.or_else(imported).or_else(|| linked.next())?;
    Some(Ident::new(library, root.span()))
}

/// A library's macro that is no place, and leaves no temporary in the statement around it.
///
/// Check: as for [`library_of`].
pub fn has_no_temporaries(call: &Macro, cx: &Context) -> bool {
    let tokens = Vec::from_iter(call.tokens.clone());
    let is_plain = match &tokens[..] {
        [TokenTree::Group(group)] => {
            group.delimiter() == Delimiter::Brace || group.stream().is_empty()
        }
        [TokenTree::Ident(word)] => is_among(&word.to_string(), "null true false"),
        _ => matches!(tokens[..], [TokenTree::Literal(_)]),
    };
    library_of(call, cx).is_some_and(|library| library != "serde_json" || is_plain)
}

/// The argument at this index is an error, if it is the last. The macro evaluates it once or not at all.
///
/// Check: as for [`library_of`].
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
    /// A `&mut` to the local, which the macro's arguments spell `(x.0)`.
    Exclusive,
}

/// Check: rustc rejects a change to what `view!` shows, and the lowered twin borrows as the machine does.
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
        _ => starts_with_equals(after) && !is_log_macro(call),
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

/// A `move` closure with this use captures all of the local, and not only some fields.
///
/// Check: the lowered twin moves the local as the machine does.
pub fn captures_all(used: &Use, closure: &Expr, cx: &Context) -> bool {
    if used.lent_to != Some(Borrower::UnknownMacro) {
        return used.field.is_none()
            && (used.access != Access::Parts || (used.is_whole && used.is_discriminated));
    }
    let name = &cx[used.mention.local].name;
    cx.contains(closure, |node| matches!(node, Node::Unknown(unknown) if fields_in_macro(&unknown.call, name).is_none()))
}

/// Whether a format string in the macro names the local.
pub fn is_in_format_string(call: &Macro, name: &Ident) -> bool {
    let mut is_found = false;
    for_each_token(call.tokens.clone(), &mut |token| {
        is_found |= matches!(token, TokenTree::Literal(literal) if captured_names(literal).contains(&name.to_string()));
    });
    is_found
}

/// The fields of a local that a macro names. `None` if it names the whole.
pub fn fields_in_macro(call: &Macro, name: &Ident) -> Option<Vec<syn::Member>> {
    let mut fields = (!is_in_format_string(call, name)).then(Vec::new);
    replace_words(call.tokens.clone(), &mut |word| {
        let field = match word.after {
            _ if !is_same_name(word.ident, name) => return None,
            [_, _, TokenTree::Group(args), ..] if args.delimiter() == Delimiter::Parenthesis => {
                None
            }
            [_, _, TokenTree::Punct(colon), ..]
                if (colon.as_char(), colon.spacing()) == (':', Spacing::Joint) =>
            {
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
