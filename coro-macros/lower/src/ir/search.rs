//! Looks through expressions, for the many questions of the form "does this code contain .. ?".

use syn::Expr;
use syn::visit::{self, Visit};

/// What a test says of one expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    Found,
    /// Test its parts.
    Descend,
    /// Leave out its parts.
    Skip,
}

impl Search {
    /// For an expression whose parts the test has looked at itself.
    pub fn found_if(is_found: bool) -> Self {
        if is_found { Self::Found } else { Self::Skip }
    }
}

/// Whether `test` finds an expression among those that `walk` visits. Inner items are left out.
///
/// ```text
/// search(|finder| finder.visit_block(body), |expr| match expr {
///     Expr::Try(_) => Search::Found,
///     Expr::Closure(_) => Search::Skip,
///     _ => Search::Descend,
/// })
/// ```
pub fn search<'ast>(
    walk: impl FnOnce(&mut dyn Visit<'ast>),
    mut test: impl FnMut(&'ast Expr) -> Search,
) -> bool {
    let mut searcher = Searcher { test: &mut test, is_found: false };
    walk(&mut searcher);
    searcher.is_found
}

struct Searcher<'a, 'ast> {
    test: &'a mut dyn FnMut(&'ast Expr) -> Search,
    is_found: bool,
}

impl<'ast> Visit<'ast> for Searcher<'_, 'ast> {
    fn visit_expr(&mut self, expr: &'ast Expr) {
        match if self.is_found { Search::Skip } else { (self.test)(expr) } {
            Search::Found => self.is_found = true,
            Search::Descend => visit::visit_expr(self, expr),
            Search::Skip => {}
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
