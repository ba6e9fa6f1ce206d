//! A future that drops its contents as it finishes. A dump could not look into that of `futures-util`.

use core::pin::Pin;
use core::task::{Context, Poll, ready};

use futures_util::future::FusedFuture;

use super::watch::{Walk, Walked, walked};

pin_project_lite::pin_project! {
    /// After its output it is pending for ever.
    #[derive(Debug)]
    #[must_use = "futures do nothing unless you await or poll them"]
    pub struct Fuse<F> {
        #[pin]
        future: Option<F>,
    }
}

pub(super) fn fuse<F>(future: F) -> Fuse<F> {
    walked(Fuse { future: Some(future) })
}

impl<F: Future> Future for Fuse<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let mut future = self.project().future;
        let output = ready!(future.as_mut().as_pin_mut().map_or(Poll::Pending, |it| it.poll(cx)));
        future.set(None);
        Poll::Ready(output)
    }
}

impl<F: Future> FusedFuture for Fuse<F> {
    fn is_terminated(&self) -> bool {
        self.future.is_none()
    }
}

impl<F> Walked for Fuse<F> {
    fn walk(&self, walk: &mut Walk<'_>) {
        walk.children(&self.future);
    }
}
