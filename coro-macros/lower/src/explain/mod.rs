//! What the passes find out about a function, for `coro-explain`.

mod outline;
mod stages;
mod why;

pub use stages::Stage;
pub use why::Why;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Meta};

use crate::compile::{Compiled, compile};
use crate::contexts::Contexts;
use crate::ir::{Context, Node, WaitKind};
use crate::options::{Options, generator_arguments};
use crate::p5_normalise::PointKind;
use crate::p7_storage::Form;
use crate::prepare::{self, Editions, Function};
use crate::signature::Signature;
use crate::syntax::names::Names;
use crate::syntax::source::{Source, text_of};
use crate::syntax::tokens::last_name;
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
    /// What the macro writes. It parses as a file.
    pub expansion: TokenStream,
    /// The function after each pass, if that was asked for.
    pub stages: Vec<Stage>,
}

/// One arm of the machine's `match`.
pub struct ArmInfo {
    /// Its variant of `State`, or of `Label` for an [`ArmKind::Label`] of a machine by value.
    pub name: String,
    /// How the machine gets here.
    pub kind: ArmKind,
    /// Counted from 1.
    pub line: usize,
    /// The source at that place, on one line.
    pub text: String,
    /// The locals that the machine holds here, oldest first.
    pub kept: Vec<Kept>,
    /// The indices of the arms that this one leads to.
    pub next: Vec<usize>,
    /// The function may return from this arm.
    pub returns: bool,
}

/// How the machine gets to an arm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArmKind {
    /// By the first poll.
    Start,
    /// By a generator's first resume.
    FirstResume,
    /// By the poll after a `yield_now!()`.
    Yield,
    /// By the resume after a `yield_value!`.
    YieldValue,
    /// By the poll after a `wait_until!` has found its condition false.
    Spin,
    /// When a child has finished.
    Await {
        /// The source of the awaited expression.
        child: String,
    },
    /// By a jump within one poll, to a loop's head or to where branches join.
    Label,
}

/// A field of a variant, or a slot that may have a value.
pub struct Kept {
    /// As in the outline.
    pub name: String,
    /// For a temporary or an operand, the expression that made it.
    pub holds: Option<Expr>,
    /// Why it is there.
    pub why: Why,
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
///
/// Lines come from the spans of `item`. `main` and tests are explained as any other function.
///
/// # Errors
///
/// Whatever the macro would refuse. Errors that only rustc can find are not reported.
pub fn explain(item: TokenStream) -> syn::Result<Explanation> {
    explain_with(item, false)
}

/// As [`explain`], with the function after each pass.
///
/// # Errors
///
/// As for [`explain`].
pub fn explain_stages(item: TokenStream) -> syn::Result<Explanation> {
    explain_with(item, true)
}

fn explain_with(item: TokenStream, has_stages: bool) -> syn::Result<Explanation> {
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
    let Some(block) = function.body.clone() else {
        return Err(syn::Error::new(function.signature.ident.span(), "this has no body"));
    };

    let mut names = Names::avoiding(item);
    let signature = Signature::new(&function, &options, &mut names);
    signature.mistake(&options).map_or(Ok(()), Err)?;
    notes.extend(signature.contexts.as_ref().map(describe_contexts));
    let (mut cx, mut stages) = (Context::new(names, options), Vec::new());
    let mut show = |after: crate::compile::After<'_>, cx: &Context| {
        stages.extend(
            has_stages.then(|| cx.names.without_importing(|| Stage::new(after, &signature, cx))),
        );
    };
    let Some(mut compiled) = compile(&signature, block, &Editions::default(), &mut cx, &mut show)
    else {
        let combine = |mut all: syn::Error, next| {
            all.combine(next);
            all
        };
        let unexplained =
            syn::Error::new(signature.name.span(), "this function has a `?`, and returns nothing");
        return Err(cx.errors.into_iter().reduce(combine).unwrap_or(unexplained));
    };
    crate::p7_storage::remove_needless_ends(&mut compiled.cut, &compiled.storage.entries, &mut cx);
    let mut outliner = Outliner::new(&compiled, &signature, &cx);
    let outline = outliner.dispatch();
    let arms = describe_arms(&compiled, &outliner, &signature, &cx);
    let expansion =
        function.with(signature.returning_machine(false), compiled.body.into_token_stream());
    stages.extend(has_stages.then(|| Stage::emitted(expansion.clone())));
    let in_place_because = match compiled.storage.form {
        Form::InPlace { reason, .. } => Some(reason),
        Form::ByValue { .. } => None,
    };
    let name = syn::ext::IdentExt::unraw(&signature.name).to_string();
    Ok(Explanation {
        name,
        is_native: cx.options.native,
        in_place_because,
        notes,
        arms,
        outline,
        expansion,
        stages,
    })
}

fn describe_contexts(contexts: &Contexts) -> String {
    let types = contexts.params().iter().map(|param| text_of(param.ty.to_token_stream()));
    let types = Vec::from_iter(types.map(|ty| format!("`{ty}`"))).join(", ");
    format!("Each step is lent its context anew ({types}), so no state keeps that.")
}

fn describe_arms(
    compiled: &Compiled,
    outliner: &Outliner<'_>,
    signature: &Signature,
    cx: &Context,
) -> Vec<ArmInfo> {
    let Compiled { cut, storage, generated, .. } = compiled;
    let mut described: Vec<ArmInfo> = Vec::new();
    for (index, arm) in cut.arms.iter().enumerate() {
        let mut finder = Finder {
            cx,
            targets: Vec::new(),
            returns: false,
            lines: Vec::new(),
            may_fail: signature.returns_result,
        };
        arm.stmts.iter().for_each(|stmt| finder.visit_stmt(stmt));
        let (kind, Source { line, text }) = match &arm.kind {
            PointKind::Start => {
                let kind =
                    if cx.options.is_generator { ArmKind::FirstResume } else { ArmKind::Start };
                (kind, signature.source.clone())
            }
            PointKind::Yield { wait, .. } => {
                let kind = match wait.kind {
                    WaitKind::Value => ArmKind::YieldValue,
                    WaitKind::Spin => ArmKind::Spin,
                    WaitKind::Turn | WaitKind::Await => ArmKind::Yield,
                };
                (kind, wait.source.clone())
            }
            PointKind::Await { wait, .. } => {
                (ArmKind::Await { child: wait.awaited.clone() }, wait.source.clone())
            }
            PointKind::LoopHead(source) | PointKind::AfterLoop(source) => {
                (ArmKind::Label, source.clone())
            }
            PointKind::Join => {
                let earlier = described.last().map_or(0, |previous| previous.line);
                let line = finder
                    .lines
                    .into_iter()
                    .filter(|&line| line >= earlier)
                    .min()
                    .unwrap_or(earlier);
                (ArmKind::Label, Source { line, text: String::new() })
            }
        };
        let held =
            storage.entries[index].held.iter().filter(|local| !outliner.hidden.contains(local));
        let kept = held.map(|&local| Kept {
            name: outliner.name(local).to_string(),
            holds: outliner.held.get(&local).cloned(),
            why: Why::of(local, index, storage, cx),
        });
        let mut next =
            Vec::from_iter(finder.targets.into_iter().map(|target| cut.index_of(target)));
        next.sort_unstable();
        next.dedup();
        let (name, kept) = (generated.variants[index].to_string(), kept.collect());
        described.push(ArmInfo { name, kind, line, text, kept, next, returns: finder.returns });
    }
    described
}

/// Where an arm leads, and which lines it is from.
struct Finder<'a> {
    cx: &'a Context,
    targets: Vec<crate::ir::Target>,
    returns: bool,
    lines: Vec<usize>,
    /// The function returns a `Result`.
    may_fail: bool,
}

impl Visit<'_> for Finder<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match (self.cx.node(expr), expr) {
            (Some(Node::Goto { target, .. }), _) => self.targets.push(*target),
            (Some(Node::Unknown(unknown)), _) => {
                self.returns |= self.may_fail
                    && ["bail", "ensure"].iter().any(|name| {
                        unknown.call.path.segments.last().is_some_and(|last| last.ident == name)
                    })
            }
            (_, Expr::Return(_) | Expr::Try(_)) => self.returns = true,
            (_, Expr::Async(_) | Expr::Closure(_)) => return,
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_ident(&mut self, ident: &syn::Ident) {
        self.lines.push(ident.span().start().line);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
