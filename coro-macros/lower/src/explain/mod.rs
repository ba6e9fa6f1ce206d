//! What the passes find out about a function, for `coro-explain`.

mod stages;

pub use stages::Stage;

use proc_macro2::TokenStream;
use syn::{Attribute, Meta};

use crate::cut::Point;
use crate::emit::arm_names;
use crate::names::Names;
use crate::options::Options;
use crate::prepare::{self, Function};
use crate::signature::Signature;
use crate::storage::{SlotReason, Why};
use crate::tree::*;
use crate::{Compiled, compile};

/// The machine of one function.
pub struct Explanation {
    /// The function's name.
    pub name: String,
    /// It is an `async fn`, so this is the equivalent machine and not rustc's own.
    pub is_native: bool,
    /// What had to be assumed.
    pub notes: Vec<String>,
    /// In source order, from `Start`. `Finished` and `Panicked` are not listed.
    pub arms: Vec<ArmInfo>,
    /// What the macro writes. It parses as a file.
    pub expansion: TokenStream,
    /// The function after each pass.
    pub stages: Vec<Stage>,
}

/// One arm of the machine's `match`.
pub struct ArmInfo {
    /// Its variant: of `Label` for an [`ArmKind::Label`], and otherwise of `State`.
    pub name: String,
    /// How the machine gets here.
    pub kind: ArmKind,
    /// Counted from 1.
    pub line: usize,
    /// The source at that place, on one line.
    pub text: String,
    /// The variant's fields, oldest first.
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
    /// By the poll after a `yield_now!()`.
    Yield,
    /// When a child has finished.
    Await {
        /// The source of the awaited expression.
        child: String,
    },
    /// By a jump within one poll, to a loop's head or to where branches join.
    Label,
}

/// A field of a variant.
pub struct Kept {
    /// As in the expansion.
    pub name: String,
    /// Why it is there.
    pub why: Why,
    /// Set if the field only owns a value that lies at a fixed address.
    pub slot: Option<SlotReason>,
}

/// Whether the attribute is `#[async_fn]`, by any path.
pub fn is_async_fn(attribute: &Attribute) -> bool {
    attribute.path().segments.last().is_some_and(|segment| segment.ident == "async_fn")
}

/// Runs the macro's passes on a function that has `#[async_fn]`, or on an `async fn`.
///
/// Lines come from the spans of `item`. `main` and tests are explained as any other function.
///
/// # Errors
///
/// Whatever the macro would refuse. Errors that only rustc can find are not reported.
pub fn explain(item: TokenStream) -> syn::Result<Explanation> {
    prepare::check_depth(item.clone())?;
    let mut function: Function = syn::parse2(item.clone())?;
    let position = function.attrs.iter().position(is_async_fn);
    let options = match position.map(|position| function.attrs.remove(position).meta) {
        Some(Meta::List(list)) => Options::default().with_arguments(&list.tokens)?,
        Some(_) => Options::default(),
        None if function.signature.asyncness.take().is_some() => {
            Options { native: true, ..Options::default() }
        }
        None => return Err(syn::Error::new(function.signature.ident.span(), "this is not async")),
    };
    function.remove_conflicts().map_or(Ok(()), Err)?;
    let notes = prepare::assume_cfg(&mut function);
    let Some(block) = function.body.clone() else {
        return Err(syn::Error::new(function.signature.ident.span(), "this has no body"));
    };

    let start = || {
        let mut cx = Context::new(Names::avoiding(item.clone()), options);
        (Signature::new(&function, &mut cx), cx)
    };
    let (signature, mut cx) = start();
    let Some(compiled) = compile(&signature, block.clone(), &mut cx, &mut |_, _| {}) else {
        let combine = |mut all: syn::Error, next| {
            all.combine(next);
            all
        };
        let unexplained = syn::Error::new(signature.name.span(), "cannot lower this function");
        return Err(cx.errors.into_iter().reduce(combine).unwrap_or(unexplained));
    };
    let arms = describe_arms(&compiled, &signature, &cx);
    let expansion = compiled.into_function(&function, &signature);

    // Printing a stage takes up names, so the stages come from a run of their own.
    let (signature, mut cx) = start();
    let mut stages = Vec::new();
    compile(&signature, block, &mut cx, &mut |after, cx| {
        stages.push(Stage::new(after, &signature, cx));
    });
    stages.push(Stage::emitted(expansion.clone()));

    let name = syn::ext::IdentExt::unraw(&signature.name).to_string();
    Ok(Explanation { name, is_native: options.native, notes, arms, expansion, stages })
}

fn describe_arms(compiled: &Compiled, signature: &Signature, cx: &Context) -> Vec<ArmInfo> {
    let locals = &cx.locals;
    let Compiled { cut, storage, .. } = compiled;
    let mut described: Vec<ArmInfo> = Vec::new();
    for (index, (arm, name)) in cut.arms.iter().zip(arm_names(&cut.arms)).enumerate() {
        let (kind, source) = match &arm.point {
            Point::Start => {
                let Source { line, text } = &signature.source;
                let keyword = if cx.options.native { "async " } else { "" };
                (ArmKind::Start, Source { line: *line, text: format!("{keyword}{text}") })
            }
            Point::Resume(wait) if wait.child.is_none() => (ArmKind::Yield, wait.source.clone()),
            Point::Resume(wait) => {
                (ArmKind::Await { child: wait.awaited.clone() }, wait.source.clone())
            }
            Point::LoopHead(source) | Point::AfterLoop(source) => (ArmKind::Label, source.clone()),
            Point::Join => {
                let earlier = described.last().map_or(0, |previous| previous.line);
                let line = first_line(&arm.body, earlier).unwrap_or(earlier);
                (ArmKind::Label, Source { line, text: String::new() })
            }
        };
        let kept = storage.kept[index].iter().map(|&id| Kept {
            name: storage.name(id, locals).to_string(),
            why: Why::of(&locals[id], storage.status[index].get(&id).copied()),
            slot: storage.slot_reasons.get(&id).copied().filter(|_| index > 0),
        });
        let (mut next, mut returns) = (Vec::new(), false);
        arm.body.for_each_child(&mut |expr, _| find_exits(expr, &mut next, &mut returns));
        next.sort_unstable();
        next.dedup();
        let Source { line, text } = source;
        let (name, kept) = (name.to_string(), kept.collect());
        described.push(ArmInfo { name, kind, line, text, kept, next, returns });
    }
    described
}

fn find_exits(expr: &Expr, next: &mut Vec<usize>, returns: &mut bool) {
    match &expr.kind {
        Kind::Transition(point) => next.push(point.0),
        Kind::Return(_) | Kind::Try(_) => *returns = true,
        Kind::UnknownMacro(unknown) => *returns |= unknown.returns_error,
        _ => {}
    }
    expr.for_each_child(&mut |child, _| find_exits(child, next, returns));
}

/// The first line of the user's in `block` that is not before line `earliest`.
fn first_line(block: &Block, earliest: usize) -> Option<usize> {
    fn lines(expr: &Expr, found: &mut Vec<usize>) {
        found.push(expr.span.start().line);
        expr.for_each_child(&mut |child, _| lines(child, found));
    }
    let mut found = Vec::new();
    block.for_each_child(&mut |expr, _| lines(expr, &mut found));
    found.into_iter().filter(|&line| line >= earliest).min()
}
