//! Proves that a macro takes the same rule after a local in its arguments has got another spelling.
//!
//! `$name:ident` matches `count` and not `(count.0)`. So rustc matches both calls against a copy of the macro, whose rules
//! only replace a call with their number:
//!
//! ```text
//! same_rule!((count += 1) ((count.0) += 1))  →  same_rule!(((count.0) += 1) 0)  →  same_rule!(0 1)  →  compile_error!(..)
//! ```

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};

use crate::guesses;
use crate::ir::{Context, RespelledMacro};
use crate::prepare::{Edition, Editions};
use crate::syntax::source::ours_at;
use crate::syntax::tokens::{first_span, is_punct, last_name, replace_words};

/// There is a proof for each macro whose definition we can read.
pub fn prove_same_rules(editions: &Editions, cx: &Context) -> TokenStream {
    let (calls, mut seen) = (cx.respelled_macros.borrow(), BTreeSet::new());
    // The step and the twins each have the call.
    let is_new = |call: &&RespelledMacro| {
        let at = first_span(&call.written.path).start();
        seen.insert((at, call.respelled.to_string()))
    };
    calls.iter().filter(is_new).filter_map(|call| prove_same_rule(call, editions)).collect()
}

fn prove_same_rule(
    RespelledMacro { written, respelled }: &RespelledMacro,
    editions: &Editions,
) -> Option<TokenStream> {
    let at = first_span(&written.path);
    let matchers = guesses::matchers(written)?.into_iter();
    let matchers = Vec::from_iter(matchers.map(|matcher| as_in(editions.at(at), matcher)));
    let numbers = Vec::from_iter((0..matchers.len()).map(Literal::usize_unsuffixed));
    let advice = match guesses::is_in_format_string(written, &Ident::new("self", at)) {
        true => "passes `self` as an argument; write `\"{}\", self` in place of `\"{self}\"`",
        false => {
            "spells `self` or a changed local in its own way; let the macro take it as an `expr`, or \
             pass it a new local in a block around it"
        }
    };
    let name = last_name(&written.path);
    let message = format!("`{name}!` would take another rule, or none, since the machine {advice}");
    let written = &written.tokens;
    // `$__next_call` has an odd name so that no matcher has it too. A call that matches no rule as it is written passes
    // here, since rustc's own error is the better one.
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

/// The copy is of our edition, in which `$x:expr` and `$x:pat` match more than in older ones.
fn as_in(edition: Edition, matcher: TokenStream) -> TokenStream {
    replace_words(matcher, &mut |word| {
        let [.., dollar, _, colon] = word.before else { return None };
        (is_punct(dollar, '$') && is_punct(colon, ':')).then_some(())?;
        match word.ident.to_string().as_str() {
            "expr" if edition < Edition::E2024 => Some(quote!(expr_2021)),
            "pat" if edition < Edition::E2021 => Some(quote!(pat_param)),
            _ => None,
        }
    })
}
