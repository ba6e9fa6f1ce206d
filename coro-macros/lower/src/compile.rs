//! Runs the passes in order.

use syn::{Block, Expr};

use crate::ir::{self, Context, MARKER_PREFIX, Search};
use crate::p5_normalise::Normalised;
use crate::p6_cut::Cut;
use crate::p7_storage::{Form, Storage};
use crate::p8_respell::{self, GeneratedNames, Plan};
use crate::p9_emit::{Body, Respelled, Twins};
use crate::prepare::Editions;
use crate::signature::Signature;
use crate::{
    p1_desugar, p2_resolve, p3_moves, p4_temporaries, p5_normalise, p6_cut, p7_storage, p9_emit,
};

/// The function after a pass.
pub enum After<'a> {
    Desugar(&'a Block),
    Resolve(&'a Block),
    Moves(&'a Block),
    Temporaries(&'a Block),
    Normalise(&'a Normalised),
    Cut(&'a Cut),
    Storage(&'a Cut, &'a Storage),
}

pub struct Compiled {
    pub cut: Cut,
    pub storage: Storage,
    pub generated: GeneratedNames,
    pub body: Body,
    pub unused_params: Vec<syn::Ident>,
}

/// `None` if the edition has to be asked for, or if there are errors. Those that rustc would not find are
/// in `cx`. `show` sees the work of each pass.
pub fn compile(
    signature: &Signature,
    body: Block,
    editions: &Editions,
    cx: &mut Context,
    show: &mut dyn FnMut(After<'_>, &Context),
) -> Option<Compiled> {
    if cx.names.is_written(|word| word.starts_with(MARKER_PREFIX)) {
        cx.error(
            signature.name.span(),
            format!("names that start with `{MARKER_PREFIX}` are reserved"),
        );
        return None;
    }
    let mut desugared = p1_desugar::desugar(body, signature, editions, cx);
    show(After::Desugar(&desugared.block), cx);
    let body = Block { stmts: std::mem::take(&mut desugared.block.stmts), ..desugared.block };
    let mut resolved = p2_resolve::resolve(signature, body, &desugared.items, cx);
    show(After::Resolve(&resolved.block), cx);
    let has_question_mark = has_question_mark(&resolved.block);
    // That cannot compile, and rustc says so best of the stub.
    (cx.errors.is_empty() && !(has_question_mark && signature.returns_unit)).then_some(())?;
    p3_moves::rebind_errors(&mut resolved.block, cx);
    p3_moves::mark_last_uses(&mut resolved.block, cx);
    p3_moves::mark_stack_copies(&mut resolved.block, &resolved.params, cx);
    show(After::Moves(&resolved.block), cx);
    p4_temporaries::mark_temporaries(&mut resolved.block, cx);
    show(After::Temporaries(&resolved.block), cx);
    #[cfg(coro_planted)]
    crate::planted::before_normalise(cx);

    let normalised = p5_normalise::normalise(
        &resolved.params,
        resolved.block.clone(),
        signature.returns_unit,
        editions,
        cx,
    );
    #[cfg(coro_planted)]
    let normalised = crate::planted::after_normalise(normalised, cx);
    show(After::Normalise(&normalised), cx);
    (!editions.will_ask()).then_some(())?;
    let mut cut = p6_cut::cut(&normalised, &resolved.params, signature, cx);
    show(After::Cut(&cut), cx);
    cx.errors.is_empty().then_some(())?;
    let storage = p7_storage::assign_storage(&mut cut, &normalised, &resolved, signature, cx);
    #[cfg(coro_planted)]
    let storage = crate::planted::after_storage(storage);
    show(After::Storage(&cut, &storage), cx);
    cx.errors.is_empty().then_some(())?;

    p8_respell::prove_known_macros(&cut, &storage, cx);
    p8_respell::enclose_macros_that_name_slots(&resolved.block, &storage, cx);
    let generated = GeneratedNames::new(&cut, &storage, signature, has_question_mark, cx);
    let contexts = signature.contexts.as_ref();
    let plan = Plan {
        cut: &cut,
        storage: &storage,
        generated: &generated,
        editions,
        contexts,
        returns_impl_trait: signature.returns_impl_trait,
    };
    let respelled = match &storage.form {
        Form::ByValue { movable } => {
            Respelled::ByValue { arms: p8_respell::respell_by_value(&plan, movable, cx), movable }
        }
        Form::InPlace { remainders, layout, .. } => {
            let step = p8_respell::respell_in_place(&plan, remainders, cx);
            let source =
                p8_respell::respell_source_twin(resolved.block.clone(), &plan, signature, cx);
            let lowered = p8_respell::respell_lowered_twin(&normalised, &plan, remainders, cx);
            Respelled::InPlace { step, twins: Twins { source, lowered }, layout }
        }
    };
    cx.errors.is_empty().then_some(())?;
    let body = p9_emit::emit(&plan, respelled, &desugared, &resolved, signature, cx);
    Some(Compiled { cut, storage, generated, body, unused_params: resolved.unused_params })
}

/// Whether a `?` returns from the function itself.
fn has_question_mark(body: &Block) -> bool {
    ir::search(
        |finder| finder.visit_block(body),
        |expr| match expr {
            Expr::Try(_) => Search::Found,
            Expr::Async(_) | Expr::Closure(_) => Search::Skip,
            _ => Search::Descend,
        },
    )
}
