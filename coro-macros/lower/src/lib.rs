//! The compiler behind `#[async_fn]`: rewrites a function into an explicit state machine.
//!
//! `compile` runs the passes in order, and each has a module that shows what it does:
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

mod compose;
mod cut;
mod emit;
mod explain;
mod flow;
mod lints;
mod methods;
mod moves;
mod names;
mod normalise;
mod options;
mod patterns;
mod prepare;
mod resolve;
mod signature;
mod source;
mod split;
mod storage;
mod temporaries;
mod tree;

pub use compose::Composition;
pub use explain::{ArmInfo, ArmKind, Explanation, Kept, Stage, explain, is_async_fn};
pub use prepare::check_depth;
pub use storage::{SlotReason, Why};

use proc_macro2::{Span, TokenStream};
use quote::quote;

use cut::Cut;
use names::Names;
use normalise::Step;
use options::Options;
use prepare::Function;
use signature::Signature;
use storage::Storage;
use tree::{Body, Context};

/// Expands `#[async_fn(arguments)] item`. What it cannot compile becomes a `compile_error!`.
pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand_with(Options::default(), arguments, item)
}

/// As [`expand`], and the machine takes a snapshot of itself at each suspension.
pub fn expand_inspected(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand_with(Options { inspect: true, ..Options::default() }, arguments, item)
}

fn expand_with(defaults: Options, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let parsed = check_depth(item.clone()).and_then(|()| syn::parse2::<Function>(item.clone()));
    let mut function = match parsed {
        Ok(function) => function,
        Err(error) => return error.into_compile_error(),
    };
    let mut cx = Context::new(Names::avoiding(item), defaults);
    let conflict = function.remove_conflicts();
    match defaults.with_arguments(&arguments) {
        Ok(options) => cx.options = options,
        Err(error) => cx.errors.push(error),
    }
    if conflict.is_none() && cx.errors.is_empty() {
        let entry_point = || prepare::as_entry_point(&function, Span::call_site());
        let deferred = (!cx.options.future).then(entry_point).flatten();
        if let Some(deferred) = deferred.or_else(|| prepare::split_on_cfg(&function, &arguments)) {
            return deferred;
        }
    }

    let signature = Signature::new(&function, &mut cx);
    let body = function.body.clone();
    let compiled = body.and_then(|body| compile(&signature, body, &mut cx, &mut |_, _| {}));
    // With `async` in front, each `.await` is a part of the same mistake.
    let errors = conflict.map_or(cx.errors, |conflict| vec![conflict]);
    match compiled {
        Some(compiled) if errors.is_empty() => compiled.into_function(&function, &signature),
        _ => {
            let errors = errors.iter().map(syn::Error::to_compile_error);
            let function = prepare::stand_in(&function, &signature);
            quote!(#(#errors)* #function)
        }
    }
}

/// The function after a pass.
enum After<'a> {
    Resolve(&'a Body),
    Split(&'a Body),
    Moves(&'a Body),
    Temporaries(&'a Body),
    Normalise(&'a [Step]),
    Cut(&'a Cut),
    Storage(&'a Cut, &'a Storage),
}

struct Compiled {
    cut: Cut,
    storage: Storage,
    statements: TokenStream,
}

impl Compiled {
    fn into_function(self, function: &Function, signature: &Signature) -> TokenStream {
        function.with(signature.returning_future(self.storage.is_checked_by_copy), self.statements)
    }
}

/// `None` if there are errors, which are then in `cx`. `show` sees the work of each pass.
fn compile(
    signature: &Signature,
    block: syn::Block,
    cx: &mut Context,
    show: &mut dyn FnMut(After<'_>, &mut Context),
) -> Option<Compiled> {
    let mut body = resolve::resolve(signature, block, cx);
    show(After::Resolve(&body), cx);
    split::split(&mut body, cx);
    show(After::Split(&body), cx);
    moves::settle_moves(&mut body, cx);
    show(After::Moves(&body), cx);
    let mut copy = body.clone();
    normalise::guard_deferred_places(&mut copy.block, cx);
    temporaries::name_temporaries(&mut body, cx);
    show(After::Temporaries(&body), cx);
    cx.errors.is_empty().then_some(())?;

    let steps = normalise::normalise(body.block, signature.returns_unit, cx);
    show(After::Normalise(&steps), cx);
    let mut cut = cut::cut(&body.params, steps, cx);
    show(After::Cut(&cut), cx);
    let storage = storage::assign_storage(&mut cut, &copy, signature, cx);
    show(After::Storage(&cut, &storage), cx);
    cx.errors.is_empty().then_some(())?;

    let parts = emit::Parts { signature, copy: &copy, arms: &cut.arms, storage: &storage };
    let statements = emit::emit(&parts, cx);
    Some(Compiled { cut, storage, statements })
}
