//! The compiler behind `#[async_fn]`: rewrites a function into an explicit state machine.
//!
//! [`compile`] runs the passes in order, and each has a module that shows what it does:
//!
//! | Pass | Job |
//! | --- | --- |
//! | `resolve` | Finds which binding each name means |
//! | `split` | Splits conditions and guards that suspend |
//! | `moves` | Finds last uses, and leaves no local half moved |
//! | `temporaries` | Names the temporaries that are alive at a suspension |
//! | `normalise` | Takes suspensions out of expressions |
//! | `cut` | Cuts the body into the arms of a `match` |
//! | `storage` | Decides what each state keeps, and what needs a fixed address |
//! | `emit` | Writes the enum and the `match` |

mod cut;
mod emit;
mod flow;
mod lints;
mod methods;
mod moves;
mod names;
mod normalise;
mod patterns;
mod prepare;
mod resolve;
mod signature;
mod source;
mod split;
mod storage;
mod temporaries;
mod tree;

use proc_macro2::{Span, TokenStream};
use quote::quote;

use names::Names;
use prepare::Function;
use signature::Signature;
use tree::Context;

/// Expands `#[async_fn(arguments)] item`. What it cannot compile becomes a `compile_error!`.
pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let parsed =
        prepare::check_depth(item.clone()).and_then(|()| syn::parse2::<Function>(item.clone()));
    let mut function = match parsed {
        Ok(function) => function,
        Err(error) => return error.into_compile_error(),
    };
    let mut cx = Context::new(Names::avoiding(item));
    let conflict = function.remove_conflicts();
    let is_always_future = arguments.to_string() == "future";
    if !arguments.is_empty() && !is_always_future {
        cx.errors.push(syn::Error::new_spanned(
            &arguments,
            "expected `#[async_fn]` or `#[async_fn(future)]`",
        ));
    } else if conflict.is_none() {
        let entry_point = || prepare::as_entry_point(&function, Span::call_site());
        let deferred = (!is_always_future).then(entry_point).flatten();
        if let Some(deferred) = deferred.or_else(|| prepare::split_on_cfg(&function, &arguments)) {
            return deferred;
        }
    }

    let signature = Signature::new(function.signature.clone(), &mut cx.names);
    let compiled = function.body.clone().and_then(|body| compile(&signature, body, &mut cx));
    // With `async` in front, each `.await` is a part of the same mistake.
    let errors = conflict.map_or_else(|| std::mem::take(&mut cx.errors), |conflict| vec![conflict]);
    match compiled {
        Some(Compiled { statements, has_copy }) if errors.is_empty() => {
            function.with(signature.returning_future(has_copy), statements)
        }
        _ => {
            let errors = errors.iter().map(syn::Error::to_compile_error);
            let function = prepare::stand_in(&function, &signature);
            quote!(#(#errors)* #function)
        }
    }
}

struct Compiled {
    statements: TokenStream,
    has_copy: bool,
}

/// `None` if there are errors, which are then in `cx`.
fn compile(signature: &Signature, block: syn::Block, cx: &mut Context) -> Option<Compiled> {
    let mut body = resolve::resolve(signature, block, cx);
    split::split(&mut body, cx);
    moves::settle_moves(&mut body, cx);
    let mut copy = body.clone();
    normalise::guard_deferred_places(&mut copy.block, cx);
    temporaries::name_temporaries(&mut body, cx);
    if !cx.errors.is_empty() {
        return None;
    }
    let steps = normalise::normalise(body.block, signature.returns_unit, cx);
    let mut cut = cut::cut(&body.params, steps, cx);
    let storage = storage::assign_storage(&mut cut, signature, cx);
    let statements =
        emit::emit(&emit::Parts { signature, copy: &copy, arms: &cut.arms, storage: &storage }, cx);
    Some(Compiled { statements, has_copy: storage.is_checked_by_copy })
}
