//! The compiler behind `#[async_fn]`: rewrites a function into an explicit state machine.
//!
//! `compile.rs` runs the passes, and each has a folder with its number:
//!
//! | Pass | Job |
//! | --- | --- |
//! | 1 `desugar` | Turns macros into markers |
//! | 2 `resolve` | Finds which binding each name means |
//! | 3 `moves` | Finds the last uses, which may be moves |
//! | 4 `temporaries` | Marks the values that Rust keeps in temporaries |
//! | 5 `normalise` | Takes suspensions out of expressions |
//! | 6 `cut` | Cuts the body into the arms of a `match` |
//! | 7 `storage` | Chooses the form, and where each local lies |
//! | 8 `respell` | Spells each local as its storage needs |
//! | 9 `emit` | Writes the enum and the `match` |
//!
//! A pass imports only earlier passes, the tree in `ir`, and `guesses`.

mod compile;
mod compose;
mod contexts;
mod editor;
mod explain;
mod fingerprint;
mod guesses;
mod instrument;
mod ir;
mod opaque;
mod options;
mod p1_desugar;
mod p2_resolve;
mod p3_moves;
mod p4_temporaries;
mod p5_normalise;
mod p6_cut;
mod p7_storage;
mod p8_respell;
mod p9_emit;
#[cfg(coro_planted)]
mod planted;
mod prepare;
mod protocol;
mod signature;
mod stub;
mod syntax;

pub use compose::Composition;
pub use editor::expand_for_editor;
pub use explain::{
    ArmInfo, ArmKind, Branches, Choice, Dropped, Explanation, Flow, FlowLocal, Instruction, Kept,
    Room, Stage, Why, arguments_of, explain, explain_block, is_async_fn,
};
pub use options::{Dependencies, generator_arguments};
pub use prepare::{DEEPEST, check_depth, check_depth_outside_macros};

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};

use compile::Compiled;
use instrument::Instrumented;
use ir::Context;
use options::Options;
use p9_emit::Body;
use prepare::{Editions, Function, Wrapped};
use signature::Signature;
use syntax::names::Names;

/// Expands `#[async_fn(arguments)] item`. What it cannot compile becomes a `compile_error!`.
///
/// It takes the function to be of edition 2024. See [`expand_in_crate`].
pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand_with(Options::default(), Editions::default(), arguments, item)
}

/// As [`expand`], for the attribute itself: where the edition matters, the expansion asks rustc.
///
/// If `is_inspected`, the machine can describe itself to a dump.
pub fn expand_in_crate(
    arguments: TokenStream,
    item: TokenStream,
    is_inspected: bool,
    dependencies: Dependencies,
) -> TokenStream {
    let options = Options { inspect: is_inspected, dependencies, ..Options::default() };
    expand_with(options, Editions::asking(), arguments, item)
}

/// Writes the body that [`expand_in_crate`] left open, given rustc's answer.
pub fn expand_in_edition(input: TokenStream, dependencies: Dependencies) -> TokenStream {
    let parser = |input: ParseStream<'_>| Ok((input.parse()?, input.parse()?, input.parse()?));
    match parser.parse2(input) {
        Ok((editions, options, function)) => {
            let options = Options { dependencies, ..options };
            match lower(&function, options, editions, Vec::new()).1 {
                Lowered::Machine(body) | Lowered::Refused(body) => body.returning(),
                Lowered::Question(question) => question,
            }
        }
        Err(error) => error.into_compile_error(),
    }
}

fn expand_with(
    mut options: Options,
    editions: Editions,
    arguments: TokenStream,
    item: TokenStream,
) -> TokenStream {
    if let Some(marked) = mark_each_function(&arguments, &item) {
        return marked;
    }
    let checked = check_depth(arguments.clone()).and_then(|()| check_depth(item.clone()));
    let mut function = match checked.and_then(|()| syn::parse2::<Function>(item)) {
        Ok(function) => function,
        Err(error) => return error.into_compile_error(),
    };
    let wrong_argument = options.read(&arguments).err();
    if function.is_of_async_trait() && function.body.is_none() {
        return quote!(#function);
    }
    let error = function.remove_conflicts(&options).or(wrong_argument);
    let errors = Vec::from_iter(error.or_else(|| instrument::misplaced(&function, &options)));
    if errors.is_empty() {
        let handed_over = prepare::hand_over_to_runtime(&function, &arguments);
        if let Some(handed_over) =
            handed_over.or_else(|| instrument::hand_over(&function, &arguments))
        {
            return handed_over;
        }
        let is_wrapped = !matches!(Wrapped::take(&mut function.clone()), Ok(None));
        let entry_point = || prepare::as_entry_point(&function, Span::call_site());
        let deferred = (!options.future && options.yields.is_none() && !is_wrapped)
            .then(entry_point)
            .flatten();
        if let Some(deferred) = deferred.or_else(|| prepare::split_on_cfg(&function, &arguments)) {
            return deferred;
        }
    }
    if !options.serde {
        return lower_item(&function, options, editions, errors);
    }
    // Only `coro-core` knows its features, so it is handed both answers.
    let message = "`serde` needs the feature `serde` of `coro-core`; turn it on in Cargo.toml";
    let missing = vec![syn::Error::new(function.signature.ident.span(), message)];
    let without = lower_item(
        &function,
        Options { serde: false, ..options.clone() },
        Editions::default(),
        missing,
    );
    let with = lower_item(&function, options, editions, errors);
    quote!(::coro_core::machine::if_serde! { { #with } else { #without } })
}

/// `None` unless the attribute is `#[async_fn]` on an `impl`, a trait or a module.
fn mark_each_function(arguments: &TokenStream, item: &TokenStream) -> Option<TokenStream> {
    let mut options = Options::default();
    let read = check_depth(arguments.clone()).and_then(|()| options.read(arguments));
    let marked = prepare::mark_each_function(arguments, item).filter(|_| !options.is_generator)?;
    Some(read.map_or_else(
        |error| TokenStream::from_iter([error.into_compile_error(), item.clone()]),
        |()| marked,
    ))
}

/// The whole function, with its new signature.
fn lower_item(
    function: &Function,
    options: Options,
    editions: Editions,
    errors: Vec<syn::Error>,
) -> TokenStream {
    let (signature, lowered) = lower(function, options, editions, errors);
    match lowered {
        Lowered::Machine(body) => {
            let item = function.with(signature.returning_machine(false), quote!(#body));
            TokenStream::from_iter([signature.attributes, item])
        }
        Lowered::Question(question) => function.with(signature.returning_machine(false), question),
        Lowered::Refused(errors) if function.body.is_none() => {
            let declaration = function.with(signature.returning_machine(false), TokenStream::new());
            quote!(#errors #declaration)
        }
        Lowered::Refused(stub) => function.with(signature.returning_machine(true), quote!(#stub)),
    }
}

/// What takes the place of a function's body.
enum Lowered {
    Machine(Body),
    /// Asks rustc for an edition, and has the function compiled again.
    Question(TokenStream),
    /// The errors, and a stub.
    Refused(Body),
}

/// Compiles the function's own body, and puts back what another attribute has written around that.
fn lower(
    written: &Function,
    options: Options,
    editions: Editions,
    mut errors: Vec<syn::Error>,
) -> (Signature, Lowered) {
    let mut function = written.clone();
    let wrapped = match instrument::is_applied(written) {
        true => None,
        false => Wrapped::take(&mut function).unwrap_or_else(|error| {
            errors.push(error);
            None
        }),
    };
    let (mut signature, mut lowered) = lower_body(&function, options.clone(), &editions, errors);
    if editions.will_ask() {
        let bare = Function { attrs: Vec::new(), ..written.clone() };
        lowered = editions.ask_again(&quote!(#options #bare)).map_or(lowered, Lowered::Question);
    }
    if let Some(wrapped) = wrapped {
        signature.returned = wrapped.returned.clone();
        if let Lowered::Machine(body) | Lowered::Refused(body) = &mut lowered {
            *body = Body { result: wrapped.around(quote!(#body)), ..Body::default() };
        }
    }
    (signature, lowered)
}

fn lower_body(
    function: &Function,
    options: Options,
    editions: &Editions,
    mut errors: Vec<syn::Error>,
) -> (Signature, Lowered) {
    let mut names = Names::avoiding(quote!(#options #function));
    let is_instrumented = instrument::is_applied(function);
    let options = Options { future: options.future || is_instrumented, is_instrumented, ..options };
    let mut signature = Signature::new(function, &options, &mut names);
    errors.extend(signature.mistake(&options).filter(|_| errors.is_empty()));
    let mut lowered = function.body.is_none().then(|| Lowered::Machine(Body::default()));
    if let Some(mut block) = function.body.clone().filter(|_| errors.is_empty()) {
        let instrumented = is_instrumented.then(|| Instrumented::split(&mut block, &mut signature));
        let mut cx = Context::new(names, options.clone());
        let instrumented =
            instrumented.and_then(|split| split.map_err(|error| cx.errors.push(error)).ok());
        let compiled = cx
            .errors
            .is_empty()
            .then(|| compile::compile(&signature, block, editions, &mut cx, &mut |_, _| {}))
            .flatten();
        lowered = compiled.map(|Compiled { body, unused_params, storage, .. }| {
            signature.attributes = p9_emit::allow_similar_names(&storage);
            let around = instrumented.map(|it| it.around(quote!(#body), &unused_params));
            Lowered::Machine(around.map_or(body, |result| Body { result, ..Body::default() }))
        });
        errors = cx.errors;
    }
    if let Some(lowered) = lowered.filter(|_| errors.is_empty()) {
        return (signature, lowered);
    }
    let stub = function.body.as_ref().map(|_| stub::stub(function, &signature, &options));
    let (Body { statements, result }, errors) =
        (stub.unwrap_or_default(), errors.iter().map(syn::Error::to_compile_error));
    (signature, Lowered::Refused(Body { statements: quote!(#(#errors)* #statements), result }))
}
