//! Proves that a macro takes the same rule after a local in its arguments has got another spelling.
//!
//! `$name:ident` matches `count` and not `(count.0)`. So rustc matches both calls against a copy of the macro, whose rules
//! only replace a call with their number:
//!
//! ```text
//! same_rule!((count += 1) ((count.0) += 1))  →  same_rule!(((count.0) += 1) 0)  →  same_rule!(0 1)  →  compile_error!(..)
//! ```

use std::collections::BTreeSet;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote_spanned};

use crate::guesses;
use crate::ir::{Context, RespelledMacro};
use crate::syntax::names::respanned;
use crate::syntax::source::ours_at;
use crate::syntax::tokens::{first_span, last_name, replace_words};

/// There is a proof for each macro whose definition we can read.
pub fn prove_same_rules(cx: &Context) -> TokenStream {
    let (calls, mut seen) = (cx.respelled_macros.borrow(), BTreeSet::new());
    // The step and the twins each have the call.
    let is_new = |call: &&RespelledMacro| {
        let at = first_span(&call.written.path).start();
        seen.insert((at, call.respelled.to_string()))
    };
    calls.iter().filter(is_new).filter_map(prove_same_rule).collect()
}

fn prove_same_rule(RespelledMacro { written, respelled }: &RespelledMacro) -> Option<TokenStream> {
    let at = first_span(&written.path);
    let matchers = Vec::from_iter(guesses::matchers(written)?.into_iter().map(|matcher| {
        // What these two match depends on the edition of their span.
        replace_words(matcher, &mut |word| {
            (word.ident == "expr" || word.ident == "pat")
                .then(|| respanned(word.ident, at).into_token_stream())
        })
    }));
    let numbers = Vec::from_iter((0..matchers.len()).map(Literal::usize_unsuffixed));
    let message = format!(
        "`{}!` would take another rule, or none, since the machine spells `self` or a changed local \
         in its own way; let the macro take it as an `expr`, or pass it a new local in a block around it",
        last_name(&written.path)
    );
    let written = &written.tokens;
    // A call that matches no rule as it is written gets rustc's own error. No matcher may have the name `$__next_call` too.
    Some(quote_spanned! {ours_at(at)=> {
        macro_rules! same_rule {
            #(((#matchers) $($__next_call:tt)*) => { same_rule!($($__next_call)* #numbers); };)*
            (($($other:tt)*) $($__next_call:tt)*) => { same_rule!($($__next_call)* none); };
            #((#numbers #numbers) => {};)*
            (none $($__next_call:tt)*) => {};
            ($($other:tt)*) => { ::core::compile_error!(#message); };
        }
        same_rule!((#written) (#respelled));
    };})
}
