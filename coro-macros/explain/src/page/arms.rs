//! Finds which lines of a formatted expansion belong to which arm.

use std::collections::BTreeMap;

use syn::Pat;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use crate::machine::Machine;

/// From a line's number to its arm's index.
pub fn arms_by_line(machine: &Machine) -> BTreeMap<usize, usize> {
    let mut finder = Finder { machine, lines: BTreeMap::new() };
    // Only the formatted text knows its lines, so it is parsed again.
    if let Ok(file) = syn::parse_file(&machine.expansion) {
        finder.visit_file(&file);
    }
    finder.lines
}

struct Finder<'a> {
    machine: &'a Machine,
    lines: BTreeMap<usize, usize>,
}

impl Visit<'_> for Finder<'_> {
    fn visit_expr_match(&mut self, expr: &syn::ExprMatch) {
        let nodes = 0..=self.machine.finished();
        let node_of = |arm: &syn::Arm| {
            let name = variant(&arm.pat)?;
            nodes.clone().find(|&index| name == self.machine.name_at(index))
        };
        // The machine's own match is the one with an arm for every state and label.
        match expr.arms.iter().map(node_of).collect::<Option<Vec<_>>>() {
            Some(found) if found.len() >= self.machine.arms.len() => {
                for (arm, index) in expr.arms.iter().zip(found) {
                    let lines = arm.span().start().line..=arm.span().end().line;
                    self.lines.extend(lines.map(|line| (line, index)));
                }
            }
            _ => visit::visit_expr_match(self, expr),
        }
    }
}

/// The `Name` of `State::Name { .. }`, with or without a `Resume` or a `Goto` around it.
fn variant(pattern: &Pat) -> Option<&syn::Ident> {
    let path = match pattern {
        Pat::TupleStruct(wrapper) => return variant(wrapper.elems.first()?),
        Pat::Or(choice) => return variant(choice.cases.first()?),
        Pat::Struct(pattern) => &pattern.path,
        Pat::Path(pattern) => &pattern.path,
        _ => return None,
    };
    Some(&path.segments.last()?.ident)
}
