//! Guesses about a method from its name.
//!
//! Each guess saves a slot or some machinery, and is made only where rustc rejects the expansion
//! if it is wrong. Any other method is left to rustc to decide.

use syn::Ident;

fn is_among(name: &Ident, names: &str) -> bool {
    let name = name.to_string();
    names.split_ascii_whitespace().any(|known| known == name)
}

/// Borrows its receiver, and its result does not.
pub fn is_detached(name: &Ident) -> bool {
    is_among(
        name,
        "len is_empty capacity clone to_string to_owned to_vec to_uppercase to_lowercase is_some \
         is_none is_ok is_err contains contains_key starts_with ends_with pop pop_front pop_back \
         elapsed",
    )
}

/// Takes `&self`.
pub fn only_reads(name: &Ident) -> bool {
    is_among(name, "len is_empty clone to_string iter chars as_str trim contains")
}

/// Sums something up in a number or a `bool`.
pub fn counts(name: &Ident) -> bool {
    is_among(name, "len is_empty count sum product any all position is_some is_none to_string")
}

/// Borrows its receiver.
pub fn borrows(name: &Ident) -> bool {
    is_detached(name)
        || locks(name)
        || is_among(
            name,
            "push push_str push_back push_front insert extend extend_from_slice clear truncate \
             sort iter iter_mut chars as_str as_bytes as_slice trim get_mut next",
        )
}

/// Returns a guard that borrows the receiver until it drops.
pub fn locks(name: &Ident) -> bool {
    is_among(name, "lock try_lock borrow borrow_mut")
}

/// Only looks at a borrowed argument.
pub fn looks_at_arguments(name: &Ident) -> bool {
    is_among(name, "push_str extend_from_slice contains contains_key starts_with ends_with")
}

/// Hands out the receiver's address.
pub fn leaks_address(name: &Ident) -> bool {
    is_among(name, "as_ptr as_mut_ptr as_ptr_range as_mut_ptr_range")
}

/// Consumes an `Option` or a `Result`.
pub fn unwraps(name: &Ident) -> bool {
    is_among(
        name,
        "unwrap expect unwrap_err unwrap_or unwrap_or_default unwrap_or_else ok ok_or ok_or_else \
         map_err and_then or_else map_or map_or_else is_some_and is_none_or is_ok_and",
    )
}

/// Consumes an iterator, a stream or a future.
pub fn adapts(name: &Ident) -> bool {
    is_among(
        name,
        "into_iter map filter filter_map flat_map flatten enumerate rev zip chain skip step_by \
         take_while skip_while map_while scan inspect peekable fuse cycle cloned copied collect \
         sum product fold for_each then max_by_key min_by_key max_by min_by partition",
    )
}

/// Probably consumes its receiver.
pub fn consumes(name: &Ident) -> bool {
    unwraps(name) || adapts(name) || name.to_string().starts_with("into")
}
