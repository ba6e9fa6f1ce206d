//! Whether an awaited call is one of our combinators, whose branches a dump names by its arguments.
//!
//! Check: a branch takes such a name only from a call of its own combinator. Nothing else depends on it.

use syn::Expr;

use crate::ir::{CombinatorCall, WrittenArgument};
use crate::syntax::source::Source;
use crate::syntax::tokens::{first_span, last_name};

pub fn combinator_call(future: &Expr) -> Option<CombinatorCall> {
    let Expr::Call(call) = future else { return None };
    let Expr::Path(callee) = &*call.func else { return None };
    let combinator = match (last_name(&callee.path).as_str(), call.args.len()) {
        ("race", 2) => "race",
        ("timeout" | "timeout_at", 2) => "timeout",
        ("join_all", 1) => "join_all",
        ("try_join_all", 1) => "try_join_all",
        _ => return None,
    };
    let arguments = call.args.iter().map(|argument| WrittenArgument {
        text: Source::new(first_span(argument), quote::quote!(#argument)).text,
        call: combinator_call(argument),
    });
    Some(CombinatorCall { combinator, arguments: arguments.collect() })
}
