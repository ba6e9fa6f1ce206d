//! Builds syntax around expressions without printing and parsing them again.

use proc_macro2::{Span, TokenStream};
use syn::{Expr, Ident, Pat, Stmt};

pub fn path(ident: Ident) -> Expr {
    Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: ident.into() })
}

/// Moves an expression out of its tree.
pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

pub fn unit() -> Expr {
    tuple([])
}

pub fn tuple(elems: impl IntoIterator<Item = Expr>) -> Expr {
    let mut elems = syn::punctuated::Punctuated::from_iter(elems);
    if elems.len() == 1 {
        elems.push_punct(Default::default());
    }
    Expr::Tuple(syn::ExprTuple { attrs: Vec::new(), paren_token: Default::default(), elems })
}

pub fn statement(expr: Expr) -> Stmt {
    Stmt::Expr(expr, Some(Default::default()))
}

pub fn let_statement(pat: Pat, value: Expr) -> Stmt {
    let init =
        syn::LocalInit { eq_token: Default::default(), expr: Box::new(value), diverge: None };
    Stmt::Local(syn::Local {
        attrs: Vec::new(),
        let_token: Default::default(),
        modifiers: Default::default(),
        pat,
        init: Some(init),
        semi_token: Default::default(),
    })
}

pub fn block(stmts: Vec<Stmt>) -> syn::Block {
    syn::Block { brace_token: Default::default(), stmts }
}

pub fn block_expr(block: syn::Block) -> Expr {
    Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block })
}

/// `'name: { stmts }`
pub fn labelled(name: syn::Lifetime, stmts: Vec<Stmt>) -> Expr {
    let label = Some(syn::Label { name, colon_token: Default::default() });
    Expr::Block(syn::ExprBlock { attrs: Vec::new(), label, block: block(stmts) })
}

/// `function(args)`, built without printing and parsing the arguments again.
pub fn call(function: TokenStream, args: impl IntoIterator<Item = Expr>) -> Expr {
    let span = crate::syntax::tokens::first_span(&function);
    Expr::Call(syn::ExprCall {
        attrs: Vec::new(),
        func: Box::new(syn::parse_quote!(#function)),
        paren_token: syn::token::Paren(span),
        args: args.into_iter().collect(),
    })
}

/// `receiver.method(args)`, which rustc will say is at `span`.
pub fn method_call(
    receiver: Expr,
    method: &str,
    span: Span,
    args: impl IntoIterator<Item = Expr>,
) -> Expr {
    Expr::MethodCall(syn::ExprMethodCall {
        attrs: Vec::new(),
        receiver: Box::new(receiver),
        dot_token: syn::Token![.](span),
        method: Ident::new(method, span),
        turbofish: None,
        paren_token: syn::token::Paren(span),
        args: args.into_iter().collect(),
    })
}

pub fn reference(place: Expr, is_mutable: bool) -> Expr {
    Expr::Reference(syn::ExprReference {
        attrs: Vec::new(),
        and_token: Default::default(),
        mutability: is_mutable.then(Default::default),
        expr: Box::new(place),
    })
}

pub fn deref(pointer: Expr, span: Span) -> Expr {
    let op = syn::UnOp::Deref(syn::Token![*](span));
    Expr::Unary(syn::ExprUnary { attrs: Vec::new(), op, expr: Box::new(pointer) })
}

pub fn parenthesised(expr: Expr, span: Span) -> Expr {
    let paren_token = syn::token::Paren(span);
    Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token, expr: Box::new(expr) })
}

/// The statements as one expression.
pub fn sequence(mut stmts: Vec<Stmt>) -> Expr {
    match &mut stmts[..] {
        [Stmt::Expr(only, _)] => take(only),
        _ => block_expr(block(stmts)),
    }
}

pub fn let_expr(pat: Pat, value: Expr) -> Expr {
    let (pat, expr) = (Box::new(pat), Box::new(value));
    Expr::Let(syn::ExprLet {
        attrs: Vec::new(),
        let_token: Default::default(),
        pat,
        eq_token: Default::default(),
        expr,
    })
}

pub fn field(base: Expr, name: Ident) -> Expr {
    let dot_token = syn::Token![.](name.span());
    Expr::Field(syn::ExprField {
        attrs: Vec::new(),
        base: Box::new(base),
        dot_token,
        member: name.into(),
    })
}

/// `base.0` and the like.
pub fn index(base: Expr, index: u32, span: Span) -> Expr {
    let (member, dot_token) = (syn::Index { index, span }.into(), syn::Token![.](span));
    Expr::Field(syn::ExprField { attrs: Vec::new(), base: Box::new(base), dot_token, member })
}

pub fn match_expr(scrutinee: Expr, arms: impl IntoIterator<Item = (Pat, Expr)>) -> Expr {
    let arm = |(pat, body)| syn::Arm {
        attrs: Vec::new(),
        pat,
        fat_arrow_token: Default::default(),
        body: Box::new(body),
        comma: Some(Default::default()),
    };
    Expr::Match(syn::ExprMatch {
        attrs: Vec::new(),
        match_token: Default::default(),
        expr: Box::new(scrutinee),
        brace_token: Default::default(),
        arms: arms.into_iter().map(arm).collect(),
    })
}

pub fn raw_const(place: Expr) -> Expr {
    let mutability = syn::PointerMutability::Const(Default::default());
    let at = crate::syntax::tokens::first_span(&place);
    Expr::RawAddr(syn::ExprRawAddr {
        attrs: Vec::new(),
        and_token: syn::Token![&](at),
        raw: Default::default(),
        mutability,
        expr: Box::new(place),
    })
}

/// A value that can only be consumed. If `method` is a standard one, the type may show that by itself.
pub fn consumed(value: Expr, method: Option<&Ident>, at: Span, cx: &super::Context) -> Expr {
    let (proof, choice) = match method {
        Some(name) if crate::guesses::unwraps(name) => ("consumed", syn::parse_quote!(0)),
        Some(name) if crate::guesses::adapts_iterator(name) => ("adapted", syn::parse_quote!(0)),
        _ => ("consumed", syn::parse_quote!(0_u8)),
    };
    let packed = call(crate::syntax::source::locate(cx.runtime(proof), at), [value, choice]);
    field(packed, Ident::new("receiver", Span::mixed_site().located_at(at)))
}

/// Puts the statements of a generated block into the list around it.
pub fn flatten(stmts: &mut Vec<Stmt>) {
    *stmts = Vec::from_iter(std::mem::take(stmts).into_iter().flat_map(|stmt| match stmt {
        Stmt::Expr(Expr::Block(mut block), _) if is_spliced(&block) => {
            flatten(&mut block.block.stmts);
            block.block.stmts
        }
        stmt => vec![stmt],
    }));
}

/// Statements in the place of an expression.
pub fn spliced(stmts: Vec<Stmt>) -> Expr {
    let attrs = vec![syn::Attribute {
        pound_token: Default::default(),
        style: syn::AttrStyle::Outer,
        bracket_token: Default::default(),
        meta: syn::Meta::Path(Ident::new("__coro_spliced", Span::call_site()).into()),
    }];
    Expr::Block(syn::ExprBlock { attrs, label: None, block: block(stmts) })
}

pub fn is_spliced(block: &syn::ExprBlock) -> bool {
    block.attrs.first().is_some_and(|attr| attr.path().is_ident("__coro_spliced"))
}

pub fn if_expr(condition: Expr, then_branch: syn::Block) -> Expr {
    let (if_token, cond) = (Default::default(), Box::new(condition));
    Expr::If(syn::ExprIf { attrs: Vec::new(), if_token, cond, then_branch, else_branch: None })
}

pub fn assign(place: Expr, value: Expr) -> Expr {
    let (left, right) = (Box::new(place), Box::new(value));
    Expr::Assign(syn::ExprAssign { attrs: Vec::new(), left, eq_token: Default::default(), right })
}
