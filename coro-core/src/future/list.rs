//! Futures of different types, as a list of nested structs.

use core::pin::Pin;
use core::task::{Context, Poll};

/// The end of a list.
pub struct End;

/// Each index below `count` once, starting at `first`.
pub(super) fn rotated(first: usize, count: usize) -> impl Iterator<Item = usize> {
    (first..count).chain(0..first)
}

/// As `poll_fn`, with a list that stays pinned.
pub(super) fn poll_with<List, T>(
    list: List,
    poll: impl FnMut(Pin<&mut List>, &mut Context<'_>) -> Poll<T>,
) -> impl Future<Output = T> {
    PollWith { list, poll }
}

pin_project_lite::pin_project! {
    struct PollWith<List, F> {
        #[pin]
        list: List,
        poll: F,
    }
}

impl<List, T, F: FnMut(Pin<&mut List>, &mut Context<'_>) -> Poll<T>> Future for PollWith<List, F> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        let this = self.project();
        (this.poll)(this.list, cx)
    }
}
