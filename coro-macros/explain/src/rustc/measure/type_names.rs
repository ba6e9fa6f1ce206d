//! Shortens the names that rustc gives to types in debug info.

/// `alloc::vec::Vec<app::User, alloc::alloc::Global>` becomes `Vec<User>`.
pub fn without_paths(name: &str) -> String {
    let is_in_path = |c: char| c.is_alphanumeric() || "_:{}#".contains(c);
    let name = name.replace(", alloc::alloc::Global>", ">");
    let (mut short, mut rest) = (String::new(), name.as_str());
    while let Some(start) = rest.find(is_in_path) {
        let end = rest[start..].find(|c| !is_in_path(c)).map_or(rest.len(), |end| start + end);
        short += &rest[..start];
        short += &last_segment(&rest[start..end]);
        rest = &rest[end..];
    }
    short + rest
}

/// A closure or a coroutine is named after its function, as in rustc's own messages.
fn last_segment(path: &str) -> String {
    let last = path.rsplit("::").next().unwrap_or(path);
    let function = path.rsplit("::").find(|segment| !segment.starts_with('{')).unwrap_or_default();
    match last.split_once('#') {
        Some(("{async_fn_env", _)) => format!("{{async fn {function}}}"),
        Some(("{async_block_env", _)) => format!("{{async block in {function}}}"),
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
        ] {
            assert_eq!(without_paths(long), short);
        }
    }
}
