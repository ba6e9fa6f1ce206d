//! What makes a future as large as it is.

use std::cmp::Reverse;

use super::layout::{Field, Layout, Origin, Role, State, StateKind};
use crate::machine::shortened;

/// A part that is under a tenth of the future is not worth a sentence.
const SMALLEST_SHARE: u64 = 10;
const LONGEST_TYPE: usize = 60;

pub struct Cause {
    pub bytes: u64,
    pub text: String,
}

/// The large parts of the largest state, largest first. No byte is counted twice.
pub fn causes(layout: &Layout) -> Vec<Cause> {
    let Some(state) = layout.largest_state() else { return Vec::new() };
    let mut causes = Vec::from_iter(state.fields.iter().filter_map(|f| held(layout, state, f)));
    let mut rest = layout.bytes.saturating_sub(state.bytes());
    let text = if state.undescribed.is_empty() {
        for field in of_other_states(layout, state) {
            rest = rest.saturating_sub(field.bytes);
            let text = format!("room for {}, which only other states keep", named(field));
            causes.push(Cause { bytes: field.bytes, text });
        }
        "padding, or room that only other states use".to_owned()
    } else {
        format!("another `{}`, and padding", state.undescribed.join("`, another `"))
    };
    causes.push(Cause { bytes: rest, text });
    causes.sort_by_key(|cause| Reverse(cause.bytes));
    let large = causes.iter().filter(|cause| cause.bytes >= layout.bytes / SMALLEST_SHARE).count();
    causes.truncate(large.max(1));
    causes.retain(|cause| cause.bytes > 0);
    causes
}

fn held(layout: &Layout, state: &State, field: &Field) -> Option<Cause> {
    let is_copy = |other: &Field| other.role == Role::MovedUpvar && other.name == field.name;
    let name = named(field);
    let (copies, text) = match field.role {
        Role::MovedUpvar => return None,
        Role::Upvar if state.fields.iter().any(is_copy) => {
            (2, format!("{name} is stored twice: as the argument, and as the local it is moved to"))
        }
        Role::Upvar if layout.origin == Origin::AsyncBlock => {
            (1, format!("{name} is captured, so it has room in every state"))
        }
        Role::Upvar if layout.origin == Origin::AsyncFn => {
            (1, format!("{name} is an argument, so it has room in every state"))
        }
        Role::Local | Role::Temporary if state.kind == StateKind::Suspend => {
            (1, format!("{name} is kept across the await"))
        }
        _ => (1, name),
    };
    Some(Cause { bytes: copies * field.bytes, text })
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
