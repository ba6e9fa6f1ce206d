//! The places where the learner chooses a way on.

use syn::{Expr, Pat};

use super::Builder;
use crate::explain::flow::written::Question;
use crate::explain::flow::{Choice, Instruction};
use crate::ir::{self, Access, Node, Walk};

pub(super) const MATCHES: [&str; 2] = ["It matches", "It does not"];

impl Builder<'_> {
    pub(super) fn about_pattern(&self, pat: &Pat, value: &Expr) -> Question {
        let (pat, value) = (self.written.quoted(pat), self.written.quoted(value));
        Question {
            text: format!("{} against {}", value.text, pat.text),
            line: pat.line.max(value.line),
        }
    }

    /// `fill` is called with the index of each label. A branch with one way asks nothing.
    pub(super) fn branch(
        &mut self,
        Question { text: question, line }: Question,
        labels: Vec<String>,
        mut fill: impl FnMut(&mut Self, usize),
    ) {
        let (at, mut choices, mut ends) = (self.open_jump(), Vec::new(), Vec::new());
        for (index, label) in labels.into_iter().enumerate() {
            let start = self.next_index();
            self.scoped(Vec::new(), |this| fill(this, index));
            choices.extend((self.unreachable_at != Some(start)).then_some(Choice { label, start }));
            ends.push(self.open_jump());
        }
        self.land(ends);
        self.built.instructions[at] = match choices.len() {
            0 => Instruction::Panic,
            1 => Instruction::Jump(choices[0].start),
            _ => Instruction::Branch { line, question, choices },
        };
    }

    /// `fill` is told whether the condition holds.
    pub(super) fn test(&mut self, condition: &mut Expr, mut fill: impl FnMut(&mut Self, bool)) {
        self.expr(condition, Access::Value);
        let (question, labels) = match &*condition {
            Expr::Let(link) if matches!(self.cx.node(&*link.expr), Some(Node::Next)) => {
                (self.about_loop(&link.pat), ["Another item", "No more"])
            }
            Expr::Let(link) => (self.about_pattern(&link.pat, &link.expr), MATCHES),
            _ => (self.written.quoted(condition), ["`true`", "`false`"]),
        };
        self.branch(question, labels.map(String::from).into(), |this, index| {
            for link in ir::links(condition).into_iter().filter(|_| index == 0) {
                if let Expr::Let(link) = link {
                    this.built.shapes.note_alternative(&link.pat, &link.expr, this.cx);
                    this.bind(&link.pat, Some(&link.expr));
                }
            }
            fill(this, index == 0);
        });
    }

    pub(super) fn about_loop(&mut self, item: &Pat) -> Question {
        self.first_line_of(item);
        Question { text: "The iterator of the `for` loop".to_owned(), ..self.written.quoted(item) }
    }

    pub(super) fn arms(
        &mut self,
        scrutinee: &mut Expr,
        patterns: Vec<Pat>,
        mut fill: impl FnMut(&mut Self, usize),
    ) {
        self.expr(scrutinee, Access::Parts);
        let (mut question, mut labels) = (
            self.written.quoted(scrutinee),
            Vec::from_iter(patterns.iter().map(|pat| self.written.quoted(pat).text)),
        );
        let is_generated = |pat: &Pat| matches!(pat, Pat::TupleStruct(it) if self.written.extent(&it.path).is_none());
        let selected = self.last_child.and_then(|child| self.built.composed.by_child.get(&child));
        if let Some(branches) = selected.filter(|_| patterns.first().is_some_and(is_generated)) {
            let may_all_fail = branches.iter().all(|branch| branch.may_be_disabled);
            question.text = "The branch of the `select!` that is ready".to_owned();
            labels = branches.iter().map(|branch| format!("`{}`", branch.text)).collect();
            labels.extend(may_all_fail.then(|| "None: all are disabled".to_owned()));
        }
        // A pass adds such an arm where it has split a `match`. A match of its own needs no question.
        if let Some(added) = labels.iter().position(|label| label == "``") {
            labels[added] = "Anything else".to_owned();
            labels.truncate(added + usize::from(added == 0 || labels[added - 1] != "`_`"));
        }
        self.branch(question, labels, |this, index| {
            this.first_line_of(&patterns[index]);
            if patterns.len() > 1 {
                this.built.shapes.note_alternative(&patterns[index], scrutinee, this.cx);
            }
            this.bind(&patterns[index], Some(scrutinee));
            fill(this, index);
        });
    }

    pub(super) fn may_return(&mut self, code: &Expr, labels: [&str; 2]) {
        self.branch(self.written.quoted(code), labels.map(String::from).into(), |this, index| {
            if index == 1 {
                this.leave(Instruction::Return);
            }
        });
    }
}
