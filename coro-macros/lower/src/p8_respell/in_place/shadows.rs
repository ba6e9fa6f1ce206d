//! Parts that move out of a local that has a shadow. See `machine/remainder.rs` in `coro-core`.
//!
//! A guard or a `Deref` may change the local, so user code must never run on the shadow. A part is read
//! from the slot, and is then moved out of the shadow only to be forgotten.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Stmt, parse_quote, parse_quote_spanned};

use super::Speller;
use crate::guesses;
use crate::ir::{self, Access, LocalId, Marked, Mention, Node, Place, Usage, Walk};
use crate::p3_moves::taken_by_closure;
use crate::prepare::Edition;
use crate::syntax::names::respanned;
use crate::syntax::source::locate;
use crate::syntax::tokens::{count_word, first_span};

impl Speller<'_> {
    /// Those of the shadow and of its follower.
    pub(super) fn shadow_names(&mut self, local: LocalId) -> [Ident; 2] {
        let name = self.machine.storage.name(local, self.cx);
        ["shadow", "follower"].map(|role| {
            respanned(&self.cx.names.shared(&format!("{}_{role}", name.unraw())), name.span())
        })
    }

    /// Declares each shadow that the statements after its `Reserve` marker turned out to make.
    pub(super) fn reserve(&mut self, stmts: &mut [Stmt], reserved: &[(usize, LocalId)]) {
        for &(index, local) in
            reserved.iter().filter(|(_, local)| self.machine.storage.is_slot(*local))
        {
            let ([shadow, follower], rest) = (self.shadow_names(local), &stmts[index..]);
            if count_word(quote!(#(#rest)*), &follower.to_string()) > 0 {
                stmts[index] = parse_quote!(let (mut #shadow, #follower););
            }
        }
    }

    pub(super) fn shadow(&mut self, local: LocalId, marker: &mut Expr) -> Expr {
        let Ok([mut moved, mut receivers]) = <[Expr; 2]>::try_from(ir::take_operands(marker))
        else {
            unreachable!("`moves` made it")
        };
        if !self.is_slot(local) {
            return ir::unit();
        }
        let [uses, calls] = [&mut moved, &mut receivers]
            .map(|list| ir::uses(self.cx, |finder| finder.expr(list, Access::Value)));
        self.asked.extend(calls.into_iter().map(|used| used.marker));
        if uses.is_empty() {
            return ir::unit();
        }
        let fields =
            uses.into_iter().filter(|used| used.mention.local == local).map(|used| used.field);
        self.shadowed.insert(local, fields.collect());
        self.closure_depth += 1;
        self.expr(&mut moved, Access::Value);
        self.closure_depth -= 1;
        ir::spliced(self.make_shadow(local, ir::call(self.cx.runtime("parts"), [moved])))
    }

    fn make_shadow(&mut self, local: LocalId, parts: Expr) -> Vec<Stmt> {
        self.cx.names.import_trait("MovesParts");
        let ([shadow, follower], slot) =
            (self.shadow_names(local), self.slot(local, Span::mixed_site()));
        let (frame, follow) = (self.cx.names.shared("frame"), self.cx.runtime("follow"));
        vec![
            parse_quote!(#shadow = #parts.shadow(#slot);),
            parse_quote!(#follower = #follow(#slot, &raw mut #shadow, #frame.scope(#slot));),
        ]
    }

    /// A call on a field, written both ways. Only the way that consumes makes a shadow, if there is none.
    pub(super) fn call_on_field(&mut self, call: &mut syn::ExprMethodCall) -> Option<Expr> {
        let root = Place::of(&call.receiver).root;
        root.marker().filter(|marker| self.asked.contains(marker) && self.closure_depth == 0)?;
        let local = self.cx.mentioned(root)?.local;
        let needs_statement = |node: &Node| {
            matches!(
                node,
                Node::Temporary(ir::Temporary { local: None, .. })
                    | Node::Unknown(_)
                    | Node::Shadow(_)
            )
        };
        let is_closure = |arg: &Expr| matches!(arg, Expr::Async(_) | Expr::Closure(_));
        call.args
            .iter()
            .all(|arg| !self.cx.contains(arg, needs_statement) && !is_closure(arg))
            .then_some(())?;
        call.args.iter_mut().for_each(|arg| self.expr(arg, Access::Value));

        let asked = self.cx.names.shared("asked");
        let (mut by_value, mut probe) = (call.clone(), call.clone());
        let follower = self.move_to_shadow(local, &mut by_value.receiver);
        let first = match self.shadowed.contains_key(&local) {
            true => vec![parse_quote!((&#follower).sync();)],
            false => self.make_shadow(local, ir::path(asked.clone())),
        };
        self.expr(&mut call.receiver, Access::Receiver);
        let (it, place) = (self.it.clone(), &call.receiver);
        let names = ir::tuple(
            (1..=call.args.len())
                .map(|number| ir::path(self.cx.names.shared(&format!("a{number}")))),
        );
        let Expr::Tuple(params) = &names else { return None };
        let args = ir::tuple(std::mem::replace(&mut probe.args, params.elems.clone()));
        *probe.receiver = parse_quote!(#it.0);
        let [new, never] = ["Asked", "never"].map(|item| self.cx.runtime(item));
        Some(parse_quote!(({
            let #asked = #new::new();
            if false {
                let #it = #asked.receiver(&raw const #place);
                #asked.by(|#names| (#it.moved(), #probe))(#args);
                #never()
            }
            if #asked.consumes() { #asked.moves(); #(#first)* #by_value } else { #asked.borrows(); #call }
        })))
    }

    /// The local with a shadow that `place` is in, if something could move out of there.
    pub(super) fn shadow_of(&self, place: &Expr) -> Option<Mention> {
        let mention = self.cx.mentioned(Place::of(place).root)?;
        let may_move = self.closure_depth == 0 && !guesses::is_indexed(place);
        (may_move && self.shadowed.contains_key(&mention.local)).then_some(mention)
    }

    pub(super) fn has_shadow(&self, local: LocalId) -> bool {
        self.cx.all_nodes().any(|node| node.shadowed() == Some(local))
    }

    /// Whether the machine reads `*x` as a value. In the twin a macro could take that for a mere place.
    pub(super) fn may_leave_box(&self, expr: &Expr) -> bool {
        let place = Place::of(expr);
        let moves = |root: Mention| root.usage != Usage::Again && self.has_shadow(root.local);
        place.is_indirect
            && self.closure_depth == 0
            && !guesses::is_indexed(expr)
            && self.cx.mentioned(place.root).is_some_and(moves)
    }

    /// `value`, which was read from the slot. If it has a destructor, `forget` makes the same move in the shadow.
    pub(super) fn with_forgotten(
        &mut self,
        value: Expr,
        local: LocalId,
        forget: TokenStream,
    ) -> Expr {
        let ([_, follower], part) = (self.shadow_names(local), self.cx.names.shared("part"));
        let body = parse_quote!({ if (&#follower).loses(&#part) { #forget; } #part });
        ir::match_expr(value, [(ir::pattern::binding(part, None), body)])
    }

    /// Gives the name of the follower.
    pub(super) fn move_to_shadow(&mut self, local: LocalId, place: &mut Expr) -> Ident {
        let ([shadow, follower], root) = (self.shadow_names(local), ir::root_mut(place));
        let at = first_span(root);
        let shadow = respanned(&shadow, shadow.span().located_at(at));
        *root = parse_quote_spanned!(at=> #shadow.0);
        follower
    }

    /// Respells a place that may move out of a shadow, here or into the closure around it.
    pub(super) fn use_shadow(&mut self, place: &mut Expr, access: Access) -> Option<()> {
        let Place { root, fields, is_indirect } = Place::of(place);
        if root.marker().is_some_and(|marker| self.from_shadow.contains(marker)) {
            self.move_to_shadow(self.cx.mentioned(root)?.local, place);
            return Some(());
        }
        let local = self
            .shadow_of(place)
            .filter(|root| access == Access::Value && root.usage != Usage::Again)?
            .local;
        let ([shadow, follower], at) = (self.shadow_names(local), first_span(place));
        if fields.is_empty() && !is_indirect {
            let whole = ir::method_call(ir::path(shadow), "into_inner", at, []);
            *place = parse_quote!({ (&#follower).sync(); #whole });
            return Some(());
        }
        let mut in_shadow = place.clone();
        self.move_to_shadow(local, &mut in_shadow);
        self.expr(place, Access::Borrow);
        let [read_part, forget] = ["read_part", "forget"].map(|item| self.cx.runtime(item));
        // The twin has this proof for a plain field.
        let proof = is_indirect.then(|| self.prove_route(place, place));
        let value = ir::call(locate(read_part, at), [ir::raw_const(ir::take(place))]);
        let value = self.after(proof, value);
        *place = self.with_forgotten(value, local, quote!(#forget(#in_shadow)));
        Some(())
    }

    /// Only the shadow knows whether a field has an old value to drop. The right side is respelled already.
    pub(super) fn refill(&mut self, assign: &mut syn::ExprAssign) -> Option<Expr> {
        let (Place { fields, is_indirect: false, .. }, Some(root)) =
            (Place::of(&assign.left), self.shadow_of(&assign.left))
        else {
            return None;
        };
        let [field] = fields[..] else { return None };
        let may_move = |moved: &&Option<_>| moved.as_ref().is_none_or(|moved| moved == field);
        self.shadowed.get(&root.local)?.iter().find(may_move)?;
        let mut in_shadow = (*assign.left).clone();
        let follower = self.move_to_shadow(root.local, &mut in_shadow);
        self.expr(&mut assign.left, Access::Assign);
        let [value, guard, asked] =
            ["value", "_refill", "asked"].map(|hint| self.cx.names.shared(hint));
        let (in_slot, new) = (&assign.left, self.cx.runtime("Asked"));
        let proof = self.prove_route(&parse_quote!(*&#asked.moves()), in_slot);
        let store = parse_quote!({
            let #asked = #new::is_moved(|| &raw const #in_slot, 0);
            if #asked.consumes() {
                #asked.moves();
                #proof;
                let #guard = (&#follower).refill(|| &raw mut #in_slot);
                #in_shadow = #value
            } else {
                #asked.borrows();
                #in_slot = #value
            }
        });
        // The value has to be given the field's type, as it is in the twin.
        let [infer_from, value_of] = ["infer_from", "value_of"].map(|item| self.cx.runtime(item));
        let typed = parse_quote!(#infer_from(|| #value_of(&raw const #in_slot)));
        Some(ir::match_expr(
            ir::call(self.cx.runtime("same_type"), [typed, ir::take(&mut assign.right)]),
            [(ir::pattern::binding(value, None), store)],
        ))
    }

    /// The uses of a local whose fields a closure takes from the shadow.
    pub(super) fn taken_from_shadow<'a>(
        &self,
        local: LocalId,
        uses: &'a [ir::Use],
        closure: &Expr,
    ) -> Vec<&'a ir::Use> {
        let mut taken = taken_by_closure(uses, ir::is_move_closure(closure));
        taken.retain(|_| {
            self.shadowed.contains_key(&local)
                && self.closure_depth == 0
                && self.machine.editions.at(first_span(closure)) != Edition::E2018
        });
        taken
    }

    /// `..base` is read after the last field.
    pub(super) fn shadow_base(&mut self, literal: &mut syn::ExprStruct) -> Option<()> {
        let (base, last) = (literal.rest.as_mut()?, literal.fields.last_mut()?);
        let root = self
            .shadow_of(base)
            .filter(|root| root.usage != Usage::Again && Place::of(base).is_whole())?;
        let follower = ir::reference(ir::path(self.move_to_shadow(root.local, base)), false);
        last.expr = ir::call(self.cx.runtime("synced"), [ir::take(&mut last.expr), follower]);
        Some(())
    }
}
