//! Short names for types and tasks.

use std::string::{String, ToString};

use disqualified::ShortName;

const CLOSURE: &str = "::{{closure}}";

/// A type's name without its module paths.
pub(super) fn short_type(type_name: &str) -> String {
    ShortName(type_name).to_string()
}

/// The function that made a future of this type, or else the type's short name.
pub(crate) fn task_name(type_name: &str) -> String {
    // The type of an `async` body, or of a machine's step, is named after the function around it.
    let body = step_of_machine(type_name).unwrap_or(type_name);
    short_type(body.trim_end_matches(CLOSURE))
}

/// The last of a machine's type arguments that is a closure.
fn step_of_machine(type_name: &str) -> Option<&str> {
    let (_, arguments) = type_name.strip_prefix("coro_core::machine::")?.split_once('<')?;
    let mut depth = 0;
    let mut previous = ' ';
    let ends_argument = |character| {
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' if previous == '-' => {}
            '>' | ')' | ']' => depth -= 1,
            _ => {}
        }
        previous = character;
        character == ',' && depth == 0
    };
    let arguments = arguments.strip_suffix('>')?.split(ends_argument);
    arguments.filter(|argument| argument.ends_with(CLOSURE)).last().map(str::trim)
}
