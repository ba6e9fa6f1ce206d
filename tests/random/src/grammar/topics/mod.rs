//! Shapes that a macro can get wrong because it sees neither types nor what a name means.
//!
//! A body takes only one or two topics, so a refusal in one hides no fault in the others, and the
//! tally shows which topic fails.

mod captures;
mod closures;
mod constants;
mod contexts;
mod derefs;
mod guards;
mod lookalikes;
mod macros;
mod moves;
mod namesakes;
mod operands;
mod pointers;
mod scopes;
mod unreachable;

use super::Rule;
use crate::ty::Ty;

/// Rules that a body mixes with the common ones.
pub struct Topic {
    pub name: &'static str,
    pub statements: &'static [Rule],
    pub expressions: &'static [(Ty, &'static [Rule])],
    /// Statements that hold a body's last suspension.
    pub endings: &'static [Rule],
    /// Statements that the borrow checker rejects.
    pub faults: &'static [Rule],
    pub items: &'static [Item],
    /// Then it has no body under `unpin`, whose locals move at each suspension.
    pub compares_addresses: bool,
}

/// A definition that a topic's templates use.
pub struct Item {
    /// What templates call it.
    pub name: &'static str,
    /// The module of std that has an item of the same name.
    pub hides: Option<&'static str>,
    pub definition: &'static str,
}

const fn item(name: &'static str, definition: &'static str) -> Item {
    Item { name, hides: None, definition }
}

/// Only the common rules.
pub const PLAIN: Topic = Topic {
    name: "plain",
    statements: &[],
    expressions: &[],
    endings: &[],
    faults: &[],
    items: &[],
    compares_addresses: false,
};

pub const CONTEXTS: Topic = contexts::TOPIC;

pub const ALL: &[Topic] = &[
    PLAIN,
    captures::TOPIC,
    macros::TOPIC,
    lookalikes::TOPIC,
    constants::TOPIC,
    pointers::TOPIC,
    derefs::TOPIC,
    moves::TOPIC,
    closures::TOPIC,
    operands::TOPIC,
    guards::TOPIC,
    scopes::TOPIC,
    unreachable::TOPIC,
    namesakes::TOPIC,
    CONTEXTS,
];

impl Topic {
    pub fn named(name: &str) -> Result<&'static Topic, String> {
        ALL.iter().find(|topic| topic.name == name).ok_or_else(|| {
            let names = Vec::from_iter(ALL.iter().map(|topic| topic.name));
            format!("the topics are {}", names.join(", "))
        })
    }

    pub fn expressions_of(&self, wanted: Ty) -> &'static [Rule] {
        self.expressions.iter().find(|(ty, _)| *ty == wanted).map_or(&[], |(_, rules)| rules)
    }
}
