//! Futures of different types, as nested pairs that can be polled by their index.

pin_project_lite::pin_project! {
    /// Some branches, and those that are written after them.
    pub struct Pair<First, Rest> {
        #[pin]
        pub(super) first: First,
        #[pin]
        pub(super) rest: Rest,
    }
}

/// Each index below `count` once, starting at `first`.
pub(super) fn rotated(first: usize, count: usize) -> impl Iterator<Item = usize> {
    (first..count).chain(0..first)
}
