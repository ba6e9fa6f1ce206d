//! Shortens the names that rustc gives to types in debug info.

/// `alloc::vec::Vec<app::User, alloc::alloc::Global>` becomes `Vec<User>`.
pub fn without_paths(name: &str) -> String {
    let name = name.replace(", alloc::alloc::Global>", ">");
    let (mut short, mut rest) = (String::new(), name.as_str());
    while let Some(start) = rest.find(is_in_path) {
        let end = rest[start..].find(|c| !is_in_path(c)).map_or(rest.len(), |end| start + end);
        short += &rest[..start];
        let (path, after) = (&rest[start..end], &rest[end..]);
        let (name, after) = machine(path, after).unwrap_or_else(|| (last_segment(path), after));
        short += &name;
        rest = after;
    }
    short + rest
}

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || "_:{}#".contains(c)
}

/// If `path` is one of our machines, its name and what follows its arguments. They fill many
/// lines, and the first path among them is that of its enum of states, which is in its function.
fn machine<'a>(path: &str, after: &'a str) -> Option<(String, &'a str)> {
    let is_machine = matches!(path.rsplit("::").next(), Some("ByValue" | "InPlace"));
    let arguments = after.strip_prefix('<').filter(|_| is_machine)?;
    let states = arguments.split(|c| !is_in_path(c)).find(|part| part.contains("::"))?;
    let (function, _) = states.strip_suffix("State")?.rsplit_once("::")?;
    let mut depth = 1;
    let (end, _) = arguments.match_indices(['<', '>']).find(|&(index, bracket)| {
        match bracket {
            "<" => depth += 1,
            _ if arguments[..index].ends_with('-') => {}
            _ => depth -= 1,
        }
        depth == 0
    })?;
    Some((format!("{{machine of {}}}", function_of(function)), &arguments[end + 1..]))
}

fn function_of(path: &str) -> &str {
    path.rsplit("::").find(|segment| !segment.starts_with('{')).unwrap_or_default()
}

/// A closure or a coroutine is named after its function, as in rustc's own messages.
fn last_segment(path: &str) -> String {
    let last = path.rsplit("::").next().unwrap_or(path);
    let function = function_of(path);
    match last.split_once('#') {
        Some(("{async_fn_env", _)) => format!("{{async fn {function}}}"),
        Some(("{async_block_env", _)) => format!("{{async block in {function}}}"),
        Some(("{async_closure_env", _)) => format!("{{async closure in {function}}}"),
        Some(("{closure_env", _)) => format!("{{closure in {function}}}"),
        _ => last.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::without_paths;

    #[test]
    fn paths_are_left_out_at_every_depth() {
        for (long, short) in [
            ("alloc::vec::Vec<app::Größe, alloc::alloc::Global>", "Vec<Größe>"),
            ("&mut [(u8, core::option::Option<&str>); 4]", "&mut [(u8, Option<&str>); 4]"),
            ("app::{impl#0}::get::{async_fn_env#0}<app::Key>", "{async fn get}<Key>"),
            ("app::run::{async_fn#0}::{async_block_env#1}", "{async block in run}"),
            ("(InPlace<1, app::get::State, (fn() -> u8), a::B<u8>>, u8)", "({machine of get}, u8)"),
        ] {
            assert_eq!(without_paths(long), short);
        }
    }
}
