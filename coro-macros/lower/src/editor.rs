//! What the macros give to an editor, in the place of a machine.
//!
//! A machine repeats the user's tokens and changes what they mean, which misleads renaming and hovering.
//! And completion is wanted while the code does not parse. So a *stand-in* has the machine's signature, and
//! the body once, as tokens:
//!
//! ```text
//! #[async_fn]                    →  fn length(text: &str) -> impl Future<Output = usize> + Resumable {
//! fn length(text: &str) -> usize {      const _: () = panic!(..);
//!     await_task!(read(text))           let _ = async move || -> usize { await_task!(@stand_in ..) };
//! }                                     Refused(PhantomData)
//!                                   }
//! ```
//!
//! To complete a word, rust-analyzer expands the code with and without it, and takes the cursor to be at the
//! same offset in both. So nothing that is written before a piece of code may depend on that code's text.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, FnArg, Lifetime};

use crate::compose::Composition;
use crate::options::Options;
use crate::prepare::{Function, as_entry_point, check_depth, hand_over_to_runtime};
use crate::protocol::inferred;
use crate::signature::{Signature, is_left_out};
use crate::stub::{Reader, refused_machine, without_suspensions};
use crate::syntax::names::Names;
use crate::syntax::tokens::{is_punct, is_word};

/// Expands `#[async_fn(arguments)] item` to a stand-in, which an editor can read and rustc refuses.
pub fn expand_for_editor(arguments: TokenStream, item: TokenStream) -> TokenStream {
    if let Some(marked) = crate::mark_each_function(&arguments, &item) {
        return marked;
    }
    let checked = check_depth(arguments.clone()).and_then(|()| check_depth(item.clone()));
    checked.and_then(|()| stand_in(&arguments, item)).unwrap_or_else(syn::Error::into_compile_error)
}

fn stand_in(arguments: &TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let mut head = Vec::from_iter(item);
    let body = head.pop_if(|last| matches!(last, TokenTree::Group(_)));
    head.extend(body.as_ref().map(|_| Group::new(Delimiter::Brace, TokenStream::new()).into()));
    let mut function: Function = syn::parse2(head.into_iter().collect())?;

    let mut options = Options::default();
    let wrong_argument = options.read(arguments).err();
    if let Some(head) = hand_over_to_runtime(&function, arguments) {
        let mut handed_over = Vec::from_iter(head);
        handed_over.pop();
        return Ok(handed_over.into_iter().chain(body).collect());
    }
    let error = function.remove_conflicts(&options).or(wrong_argument);
    let signature = Signature::new(&function, &options, &mut Names::avoiding(quote!(#function)));
    let error = error.or_else(|| signature.mistake(&options)).map(syn::Error::into_compile_error);

    // The parameters stay as they were written, so that the body's names mean them.
    let mut written = syn::Signature { asyncness: None, ..function.signature.clone() };
    let (inputs, passed): (Vec<_>, Vec<_>) = written.inputs.into_iter().partition(is_left_out);
    written.inputs = passed.into_iter().collect();
    let is_entry_point = !options.future
        && options.yields.is_none()
        && as_entry_point(&function, Span::call_site()).is_some();
    let result = if is_entry_point || function.is_of_async_trait() {
        quote!(::coro_core::machine::any())
    } else {
        written.output = syn::parse2::<syn::Signature>(signature.returning_machine(false))?.output;
        refused_machine(&signature, &options)
    };
    let inputs = inputs.into_iter().filter_map(|input| {
        let FnArg::Typed(syn::PatType { pat, ty, .. }) = input else { return None };
        let ty = inferred(*ty);
        Some(quote!(#pat: #ty))
    });

    let body = without_suspensions(body.into_token_stream(), &options, Reader::Editor);
    let (refusal, output) = (refusal(), &signature.inferred_output);
    // The body has braces of its own. Those of a closure could hold no inner attribute.
    let statements = quote! {
        #refusal
        let _ = async move |#(#inputs),*| -> #output { #body };
        #result
    };
    let function = function.with(written, statements);
    Ok(quote!(#error #function))
}

/// That an editor is asking is a guess. rustc evaluates every constant, and rust-analyzer reports none
/// that fails, so a wrong guess is a compile error.
fn refusal() -> TokenStream {
    let message = "coro took this compiler for rust-analyzer, and wrote no state machine; \
                   unset RUST_ANALYZER_INTERNALS_DO_NOT_USE and build again";
    quote! {
        /// This is a stand-in for the editor, and never runs. `cargo expand` shows the real code.
        const _: () = ::core::panic!(#message);
    }
}

impl Composition {
    /// Expands the macro to a stand-in with the same types and scopes, which an editor can read and rustc
    /// refuses.
    pub fn expand_for_editor(self, input: TokenStream) -> TokenStream {
        if let Err(error) = check_depth(input.clone()) {
            return error.into_compile_error();
        }
        let tokens = Vec::from_iter(input);
        let mut rest = match &tokens[..] {
            [TokenTree::Ident(word), end, rest @ ..] if word == "biased" && is_punct(end, ';') => {
                rest
            }
            all => all,
        };
        let mut parts = Vec::new();
        while !rest.is_empty() {
            parts.push(if self == Self::Select { branch(&mut rest) } else { operand(&mut rest) });
        }
        let value = match self {
            Self::Join => quote!((#((#parts).await,)*)),
            Self::TryJoin => {
                let label = Lifetime::new("'joined", Span::mixed_site());
                let result = quote!(::core::result::Result);
                let arms = quote!({
                    #result::Ok(output) => output,
                    #result::Err(error) => break #label #result::Err(error),
                });
                quote!(#label: { #result::Ok((#(match (#parts).await #arms,)*)) })
            }
            Self::Select => quote!(match () { #(#parts)* _ => ::coro_core::machine::never() }),
        };
        let refusal = refusal();
        quote!({ #refusal #value })
    }
}

/// Takes `pattern = future, if condition => handler`, or as much of it as has been typed, and gives an arm.
fn branch(rest: &mut &[TokenTree]) -> TokenStream {
    let mut attributes = TokenStream::new();
    while let [hash, list, after @ ..] = *rest
        && is_punct(hash, '#')
    {
        attributes.extend([hash.clone(), list.clone()]);
        *rest = after;
    }
    let arrow = rest.windows(2).position(|pair| is_joint(&pair[0], '=') && is_punct(&pair[1], '>'));
    let head = take(rest, arrow.unwrap_or(rest.len()), 2);
    let handler = handler(rest);
    let any = quote!(::coro_core::machine::any());
    if matches!(head, [word] if is_word(word, "else")) {
        return quote!(#attributes _ if #any => (#handler),);
    }
    // The `=` of a pattern such as `1..=9` is joined to a dot.
    let mut head = head;
    let equals = head.windows(2).position(|it| !is_joint(&it[0], '.') && is_punct(&it[1], '='));
    let length = equals.map_or(head.len(), |before| before + 1);
    let pattern = take(&mut head, length, 1);
    let comma = head.windows(2).position(|pair| is_punct(&pair[0], ',') && is_word(&pair[1], "if"));
    let length = comma.unwrap_or(head.len());
    let future = take(&mut head, length, 2);
    // The condition is outside the scope of the pattern.
    quote! {
        #attributes _ if #any => match ((#(#future)*).await, (#(#head)*)).0 {
            #(#pattern)* => (#handler),
            _ => ::coro_core::machine::never(),
        },
    }
}

/// As in a `match`, a block needs no comma after it.
fn handler(rest: &mut &[TokenTree]) -> TokenStream {
    match *rest {
        [block @ TokenTree::Group(group), after @ ..]
            if group.delimiter() == Delimiter::Brace
                && !after
                    .first()
                    .is_some_and(|next| ".?,".chars().any(|it| is_punct(next, it))) =>
        {
            *rest = after;
            block.to_token_stream()
        }
        _ => expression(rest, Expr::parse_with_earlier_boundary_rule),
    }
}

/// Takes an expression from a list, with the comma after it.
pub fn operand(rest: &mut &[TokenTree]) -> TokenStream {
    expression(rest, |input| input.parse())
}

/// Only a parser knows whether a comma ends the expression, as that in `f::<A, B>()` does not. An
/// expression that does not parse is taken to end at the first.
fn expression(
    rest: &mut &[TokenTree],
    parse: fn(ParseStream<'_>) -> syn::Result<Expr>,
) -> TokenStream {
    let count_left = |input: ParseStream<'_>| {
        parse(input)?;
        Ok(input.parse::<TokenStream>()?.into_iter().count())
    };
    let left = count_left.parse2(rest.iter().cloned().collect()).ok();
    let length = left
        .and_then(|left| rest.len().checked_sub(left).filter(|&length| length > 0))
        .or_else(|| rest.iter().position(|token| is_punct(token, ',')))
        .unwrap_or(rest.len());
    let has_comma = rest.get(length).is_some_and(|next| is_punct(next, ','));
    take(rest, length, usize::from(has_comma)).iter().cloned().collect()
}

/// Takes `length` tokens, and drops a separator of `skipped` tokens after them.
fn take<'a>(rest: &mut &'a [TokenTree], length: usize, skipped: usize) -> &'a [TokenTree] {
    let (taken, after) = rest.split_at_checked(length).unwrap_or((rest, &[]));
    *rest = after.get(skipped..).unwrap_or_default();
    taken
}

fn is_joint(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == wanted && it.spacing() == Spacing::Joint)
}
