//! What makes a future as large as it is.

use std::cmp::Reverse;

use super::layout::{Child, Field, Layout, Origin, Role, State, StateKind, byte_count, grouped};
use crate::machine::shortened;

/// A part that is under a tenth of the future is not worth a sentence.
const SMALLEST_SHARE: u64 = 10;
const LONGEST_TYPE: usize = 60;
/// Fewer similar parts are easier to read one by one.
const SMALLEST_GROUP: usize = 3;
const MOST_NAMES: usize = 4;

pub struct Cause<'a> {
    pub bytes: u64,
    pub text: String,
    /// Set if it is an awaited future of the crate.
    pub child: Option<&'a Child>,
}

/// A field, with the reason that it takes room.
#[derive(Clone, Copy)]
struct Part<'a> {
    field: &'a Field,
    reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    StoredTwice,
    Captured,
    Argument,
    ArgumentOrCapture,
    Local,
    Temporary,
    /// A field of a variant of our own enum.
    Field,
    OtherStates,
    /// Its name says all there is to say.
    Evident,
}

/// The large parts of the largest state, largest first. No byte is counted twice.
pub fn causes(layout: &Layout) -> Vec<Cause<'_>> {
    let Some(state) = layout.largest_state() else { return Vec::new() };
    let fields = state.fields.iter().filter(|field| field.role != Role::MovedUpvar);
    let mut parts =
        Vec::from_iter(fields.map(|field| Part { field, reason: reason(layout, state, field) }));
    let mut rest = layout.bytes.saturating_sub(state.bytes());
    let text = if state.undescribed.is_empty() {
        for field in of_other_states(layout, state) {
            rest = rest.saturating_sub(field.bytes);
            parts.push(Part { field, reason: Reason::OtherStates });
        }
        "padding, or room that only other states use".to_owned()
    } else {
        format!("another `{}`, and padding", state.undescribed.join("`, another `"))
    };
    let mut causes = counting_similar(parts);
    causes.push(Cause { bytes: rest, text, child: None });
    causes.sort_by_key(|cause| Reverse(cause.bytes));
    let large = causes.iter().filter(|cause| cause.bytes >= layout.bytes / SMALLEST_SHARE).count();
    causes.truncate(large.max(1));
    causes.retain(|cause| cause.bytes > 0);
    causes
}

fn reason(layout: &Layout, state: &State, field: &Field) -> Reason {
    let is_copy = |other: &Field| other.role == Role::MovedUpvar && other.name == field.name;
    match (field.role, layout.origin, state.kind) {
        (Role::Upvar, ..) if state.fields.iter().any(is_copy) => Reason::StoredTwice,
        (Role::Upvar, Origin::AsyncBlock, _) => Reason::Captured,
        (Role::Upvar, Origin::AsyncFn, _) => Reason::Argument,
        (Role::Upvar, Origin::AsyncClosure, _) => Reason::ArgumentOrCapture,
        (Role::Local, _, StateKind::Suspend) => Reason::Local,
        (Role::Temporary, _, StateKind::Suspend) => Reason::Temporary,
        (Role::Local, _, StateKind::Variant) => Reason::Field,
        _ => Reason::Evident,
    }
}

/// Parts are similar if they have one reason, and none is over twice as large as another.
fn counting_similar(mut parts: Vec<Part<'_>>) -> Vec<Cause<'_>> {
    parts.sort_by_key(|part| (part.reason, Reverse(part.field.bytes)));
    let (mut causes, mut rest) = (Vec::new(), &parts[..]);
    while let [largest, ..] = rest {
        let is_similar = |part: &&Part| {
            part.reason == largest.reason && 2 * part.field.bytes >= largest.field.bytes
        };
        let count = rest.iter().take_while(is_similar).count();
        let is_group = count >= SMALLEST_GROUP && largest.reason != Reason::Evident;
        let (similar, others) = rest.split_at(if is_group { count } else { 1 });
        let copies = if largest.reason == Reason::StoredTwice { 2 } else { 1 };
        causes.push(Cause {
            bytes: similar.iter().map(|part| copies * part.field.bytes).sum(),
            text: if is_group { about_many(similar) } else { about_one(largest) },
            child: largest.field.child.as_ref().filter(|_| !is_group),
        });
        rest = others;
    }
    causes
}

fn about_one(Part { field, reason }: &Part) -> String {
    let name = named(field);
    match reason {
        Reason::StoredTwice => {
            format!("{name} is stored twice: as the argument, and as the local it is moved to")
        }
        Reason::Captured => format!("{name} is captured, so it has room in every state"),
        Reason::Argument => format!("{name} is an argument, so it has room in every state"),
        Reason::ArgumentOrCapture => {
            format!("{name} is an argument or a capture, so it has room in every state")
        }
        Reason::Local | Reason::Temporary => format!("{name} is kept across the await"),
        Reason::OtherStates => format!("room for {name}, which only other states keep"),
        Reason::Field | Reason::Evident => name,
    }
}

/// `parts` are largest first.
fn about_many(parts: &[Part]) -> String {
    let (largest, smallest) = (parts[0].field.bytes, parts[parts.len() - 1].field.bytes);
    let size = match smallest == largest {
        true => byte_count(largest),
        false => format!("{} to {}", grouped(smallest), byte_count(largest)),
    };
    let (kind, fate) = match parts[0].reason {
        Reason::StoredTwice => ("arguments", " are each stored twice"),
        Reason::Captured => ("captures", " have room in every state"),
        Reason::Argument => ("arguments", " have room in every state"),
        Reason::ArgumentOrCapture => ("arguments or captures", " have room in every state"),
        Reason::Local => ("locals", " are kept across the await"),
        Reason::Temporary => ("temporaries", " are kept across the await"),
        Reason::OtherStates => ("values", " have room here, though only other states keep them"),
        Reason::Field | Reason::Evident => ("fields", ""),
    };
    let named = parts.iter().filter(|part| matches!(part.field.role, Role::Upvar | Role::Local));
    let names = Vec::from_iter(named.take(MOST_NAMES).map(|part| format!("`{}`", part.field.name)));
    let list = match (names.join(", "), parts.len() - names.len()) {
        _ if names.is_empty() => String::new(),
        (names, 0) => format!(": {names}"),
        (names, more) => format!(": {names} and {more} more"),
    };
    format!("{} {kind} of {size}{fate}{list}", in_words(parts.len()))
}

/// The sentence follows a column of bytes, with which more digits would run together.
fn in_words(count: usize) -> String {
    let words = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
                 fourteen fifteen sixteen seventeen eighteen nineteen twenty";
    words.split(' ').nth(count).map_or_else(|| format!("the {count}"), str::to_owned)
}

/// Fields that lie wholly in the gaps of `state`. rustc puts some locals in a prefix that all the
/// states share, and gives any local one offset for all the states that keep it.
fn of_other_states<'a>(layout: &'a Layout, state: &'a State) -> Vec<&'a Field> {
    let mut others = Vec::from_iter(layout.states.iter().flat_map(|state| &state.fields));
    others.sort_by_key(|field| Reverse(field.bytes));
    let mut found = Vec::new();
    for field in others.into_iter().filter(|field| field.bytes > 0) {
        if !state.fields.iter().chain(found.iter().copied()).any(|taken| taken.overlaps(field)) {
            found.push(field);
        }
    }
    found
}

fn named(field: &Field) -> String {
    let ty = shortened(&field.ty, LONGEST_TYPE);
    match field.role {
        Role::Awaitee => format!("the awaited `{ty}`"),
        Role::Temporary => format!("a temporary `{ty}`"),
        Role::DropFlag => "a drop flag".to_owned(),
        Role::Discriminant => "the discriminant, which says what state it is in".to_owned(),
        Role::Upvar | Role::MovedUpvar | Role::Local => format!("`{}: {ty}`", field.name),
    }
}
