//! What the passes find out about a function, for `coro-explain`.

mod arms;
mod blocks;
mod flow;
mod locals;
mod outline;
mod stages;
mod why;

pub use arms::{ArmInfo, ArmKind, Branches, Dropped, Kept, Room};
pub use flow::{Choice, Flow, FlowLocal, Instruction};
pub use stages::Stage;
pub use why::Why;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Attribute, Block, Expr, Ident, Meta};

use crate::compile::{After, compile};
use crate::contexts::Contexts;
use crate::ir::{Context, LocalId, Origin};
use crate::options::{Options, generator_arguments};
use crate::p7_storage::Form;
use crate::prepare::{self, Editions, Function};
use crate::signature::Signature;
use crate::syntax::names::Names;
use crate::syntax::source::text_of;
use crate::syntax::tokens::last_name;
use arms::Describer;
use blocks::AsyncBlock;
use locals::Locals;
use outline::Outliner;

/// The machine of one function.
pub struct Explanation {
    /// The function's name.
    pub name: String,
    /// It is an `async fn`, so this is the equivalent machine and not rustc's own.
    pub is_native: bool,
    /// Why its locals are in place. `None` if they are by value.
    pub in_place_because: Option<String>,
    /// What had to be assumed, and what the states do not show.
    pub notes: Vec<String>,
    /// In source order, from `Start`. `Finished` and `Panicked` are not listed.
    pub arms: Vec<ArmInfo>,
    /// The `match` over the arms, with the user's own expressions. It does not compile.
    pub outline: Expr,
    /// What a learner can step through.
    pub flow: Flow,
    /// What the macro writes. It parses as a file.
    pub expansion: TokenStream,
    /// The function after each pass, if that was asked for.
    pub stages: Vec<Stage>,
}

/// Whether the attribute is `#[async_fn]` or `#[generator]`, by any path.
pub fn is_async_fn(attribute: &Attribute) -> bool {
    matches!(last_name(attribute.path()).as_str(), "async_fn" | "generator")
}

/// The arguments of such an attribute, for [`expand`](crate::expand).
pub fn arguments_of(attribute: Attribute) -> TokenStream {
    let is_generator = last_name(attribute.path()) == "generator";
    let arguments =
        if let Meta::List(list) = attribute.meta { list.tokens } else { TokenStream::new() };
    if is_generator { generator_arguments(arguments) } else { arguments }
}

/// Runs the macro's passes on a function that has `#[async_fn]` or `#[generator]`, or on an `async fn`.
/// With `has_stages`, it keeps the function after each pass.
///
/// Lines come from the spans of `item`. `main` and tests are explained as any other function.
///
/// # Errors
///
/// Whatever the macro would refuse. Errors that only rustc can find are not reported.
pub fn explain(item: TokenStream, has_stages: bool) -> syn::Result<Explanation> {
    explain_with(item, None, has_stages)
}

/// As [`explain`], for an `async` block or closure. `outer` has the locals that may be in scope around it.
///
/// # Errors
///
/// As for [`explain`].
pub fn explain_block(
    block: TokenStream,
    outer: &[Ident],
    has_stages: bool,
) -> syn::Result<Explanation> {
    prepare::check_depth(block.clone())?;
    let block = AsyncBlock::new(&syn::parse2(block)?, outer)?;
    explain_with(block.as_function(), Some(&block), has_stages)
}

/// A function that is ready for the passes.
struct Prepared {
    function: Function,
    signature: Signature,
    body: Block,
    cx: Context,
    notes: Vec<String>,
}

fn prepared(item: TokenStream) -> syn::Result<Prepared> {
    prepare::check_depth(item.clone())?;
    let mut function: Function = syn::parse2(item.clone())?;
    let position = function.attrs.iter().position(is_async_fn);
    let mut options = Options::default();
    match position.map(|position| function.attrs.remove(position)) {
        Some(attribute) => options.read(&arguments_of(attribute))?,
        None if function.signature.asyncness.is_some() => options.native = true,
        None => return Err(syn::Error::new(function.signature.ident.span(), "this is not async")),
    }
    function.remove_conflicts(&options).map_or(Ok(()), Err)?;
    let mut notes = prepare::assume_cfg(&mut function);
    let Some(body) = function.body.clone() else {
        return Err(syn::Error::new(function.signature.ident.span(), "this has no body"));
    };

    let mut names = Names::avoiding(item);
    let signature = Signature::new(&function, &options, &mut names);
    signature.mistake(&options).map_or(Ok(()), Err)?;
    notes.extend(signature.contexts.as_ref().map(describe_contexts));
    Ok(Prepared { function, signature, body, cx: Context::new(names, options), notes })
}

fn explain_with(
    item: TokenStream,
    block: Option<&AsyncBlock>,
    has_stages: bool,
) -> syn::Result<Explanation> {
    let Prepared { function, mut signature, body, mut cx, mut notes } = prepared(item)?;
    block.iter().for_each(|block| signature.source = block.source.clone());
    let (mut stages, mut built) = (Vec::new(), None);
    let mut show = |after: After<'_>, cx: &Context| {
        if let After::Normalise(normalised) = after {
            let DropOrders { unpolled, started } = DropOrders::of_parameters(block, cx);
            built = Some(flow::build(normalised, signature.name.span(), &unpolled, &started, cx));
        }
        stages.extend(
            has_stages.then(|| cx.names.without_importing(|| Stage::new(after, &signature, cx))),
        );
    };
    let compiled = compile(&signature, body, &Editions::default(), &mut cx, &mut show);
    let Some((mut compiled, built)) = compiled.zip(built) else {
        let combine = |mut all: syn::Error, next| {
            all.combine(next);
            all
        };
        let unexplained =
            syn::Error::new(signature.name.span(), "this function has a `?`, and returns nothing");
        return Err(cx.errors.into_iter().reduce(combine).unwrap_or(unexplained));
    };
    crate::p7_storage::remove_needless_ends(&mut compiled.cut, &compiled.storage.entries, &mut cx);
    let locals = Locals::new(&compiled, &built, &signature, block, &cx);
    let mut outliner = Outliner::new(&compiled, &locals, &signature, &cx);
    let outline = outliner.dispatch();
    let describer = Describer {
        compiled: &compiled,
        locals: &locals,
        outliner: &outliner,
        signature: &signature,
        cx: &cx,
    };
    let (arms, flow) = (describer.arms(), describer.flow());
    if cx.local_ids().any(|local| cx[local].name == "winner" && !locals.is_named(local)) {
        notes.push(
            "`winner` says which branch of the `select!` was ready, and has its output.".to_owned(),
        );
    }
    let expansion =
        function.with(signature.returning_machine(false), compiled.body.into_token_stream());
    stages.extend(has_stages.then(|| Stage::emitted(expansion.clone())));
    let in_place_because = match compiled.storage.form {
        Form::InPlace { reason, .. } => Some(reason),
        Form::ByValue { .. } => None,
    };
    Ok(Explanation {
        name: syn::ext::IdentExt::unraw(&signature.name).to_string(),
        is_native: cx.options.native,
        in_place_because,
        notes,
        arms,
        outline,
        flow,
        expansion,
        stages,
    })
}

/// Before the first poll, the arguments are fields of the future, which drop in order. That poll makes them
/// locals, which drop newest first. What a block has captured stays in its fields.
struct DropOrders {
    unpolled: Vec<LocalId>,
    started: Vec<LocalId>,
}

impl DropOrders {
    fn of_parameters(block: Option<&AsyncBlock>, cx: &Context) -> Self {
        let is_kept =
            |local: &LocalId| matches!(cx[*local].origin, Origin::Parameter | Origin::Captured);
        let mut arguments = Vec::from_iter(cx.local_ids().filter(is_kept));
        let captures =
            Vec::from_iter(block.iter().flat_map(|block| &block.captures).filter_map(|capture| {
                let at = arguments.iter().position(|local| cx[*local].name == capture.name)?;
                Some(arguments.remove(at))
            }));
        Self {
            unpolled: arguments.iter().chain(&captures).copied().collect(),
            started: arguments.iter().rev().chain(&captures).copied().collect(),
        }
    }
}

fn describe_contexts(contexts: &Contexts) -> String {
    let types = contexts.params().iter().map(|param| text_of(param.ty.to_token_stream()));
    let types = Vec::from_iter(types.map(|ty| format!("`{ty}`"))).join(", ");
    format!("Each step is lent its context anew ({types}), so no state keeps that.")
}
