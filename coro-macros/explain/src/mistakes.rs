//! Mistakes that need no types to be seen, and that the macro leaves to rustc.

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Label, Lifetime, Token};

/// The arguments of these are plain expressions. Another macro may put its own `async` or `loop` around them.
const STANDARD_MACROS: &str =
    "assert assert_eq assert_ne dbg eprint eprintln format panic print println vec write writeln";

/// What the code is directly in.
#[derive(Clone, Copy)]
pub enum Body {
    Async,
    PlainFunction,
    PlainClosure,
}

/// An item or an `async` block inside `code` is left out, since it is a body of its own.
pub fn mistakes_in(body: Body, code: &Expr) -> Vec<syn::Error> {
    let mut finder = Finder { body, around: Vec::new(), found: Vec::new() };
    finder.visit_expr(code);
    finder.found
}

/// A loop or a labelled block.
struct Breakable {
    label: Option<Lifetime>,
    is_loop: bool,
}

struct Finder {
    body: Body,
    around: Vec<Breakable>,
    found: Vec<syn::Error>,
}

impl Finder {
    fn inside(&mut self, label: &Option<Label>, is_loop: bool, visit: impl FnOnce(&mut Self)) {
        self.around.push(Breakable { label: label.as_ref().map(|it| it.name.clone()), is_loop });
        visit(self);
        self.around.pop();
    }

    fn jump(&mut self, word: &str, at: proc_macro2::Span, label: &Option<Lifetime>) {
        let is_target = |it: &Breakable| match label {
            Some(_) => it.label == *label && (it.is_loop || word == "break"),
            None => it.is_loop,
        };
        if self.around.iter().any(is_target) {
            return;
        }
        let target =
            label.as_ref().map_or("a loop".to_owned(), |label| format!("the loop `{label}`"));
        let message = format!(
            "`{word}` is outside {target}; it cannot leave a closure or an `async` block either"
        );
        self.found.push(syn::Error::new(at, message));
    }

    fn suspension(&mut self, what: &str, at: proc_macro2::Span) {
        let advice = match self.body {
            Body::Async => return,
            Body::PlainFunction if what == ".await" => "a plain `fn` cannot wait; write `async fn`",
            Body::PlainFunction => {
                "a plain `fn` cannot wait; put `#[async_fn]` or `#[generator]` on it"
            }
            Body::PlainClosure => {
                "a plain closure cannot wait; use a `for` loop, or return an `async` block"
            }
        };
        self.found.push(syn::Error::new(at, format!("`{what}` is not allowed here: {advice}")));
    }
}

impl Visit<'_> for Finder {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Async(_) | Expr::Closure(syn::ExprClosure { asyncness: Some(_), .. }) => return,
            Expr::Closure(closure) => {
                return self.found.extend(mistakes_in(Body::PlainClosure, &closure.body));
            }
            Expr::Await(wait) => self.suspension(".await", wait.await_token.span),
            Expr::Break(exit) => self.jump("break", exit.break_token.span, &exit.label),
            Expr::Continue(exit) => self.jump("continue", exit.continue_token.span, &exit.label),
            Expr::ForLoop(syn::ExprForLoop { label, .. })
            | Expr::Loop(syn::ExprLoop { label, .. })
            | Expr::While(syn::ExprWhile { label, .. }) => {
                return self.inside(label, true, |this| visit::visit_expr(this, expr));
            }
            Expr::Block(block) => {
                return self.inside(&block.label, false, |this| visit::visit_expr(this, expr));
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let Some(name) = call.path.get_ident() else { return };
        // In a closure, the macro gives its own error for these.
        if let ("await_task" | "yield_now" | "yield_value", Body::PlainFunction) =
            (&*name.to_string(), self.body)
        {
            self.suspension(&format!("{name}!"), name.span());
        }
        let is_standard = STANDARD_MACROS.split(' ').any(|standard| name == standard);
        if is_standard && coro_lower::check_depth(call.tokens.clone()).is_ok() {
            let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
            arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
