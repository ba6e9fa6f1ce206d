//! The future of a function under `#[tracing::instrument]`, which makes its span at the first poll.

use core::pin::Pin;
use core::task::{Context, Poll};

pin_project_lite::pin_project! {
    /// How far the call is. `rest` has the arguments that the body does not name.
    #[project = StageProjection]
    #[allow(missing_docs)]
    pub enum Stage<Traced, Untraced, Span, Rest> {
        Traced { #[pin] future: Traced, rest: Rest },
        Untraced { #[pin] future: Untraced, span: Span, rest: Rest },
    }
}

pin_project_lite::pin_project! {
    /// Made by [`deferred`].
    #[must_use = "futures do nothing unless you await or poll them"]
    pub struct Deferred<Start, Stage> {
        start: Option<Start>,
        #[pin]
        stage: Option<Stage>,
    }
}

/// Calls `start` at the first poll, and then polls what it gives.
pub fn deferred<Start: FnOnce() -> Stage, Stage>(start: Start) -> Deferred<Start, Stage> {
    Deferred { start: Some(start), stage: None }
}

/// Drops the stage in the poll that finishes or panics, as native async does.
struct Finish<'a, Stage>(Pin<&'a mut Option<Stage>>);

impl<Stage> Drop for Finish<'_, Stage> {
    fn drop(&mut self) {
        self.0.set(None);
    }
}

impl<Start, Traced, Untraced, Span, Rest> Future
    for Deferred<Start, Stage<Traced, Untraced, Span, Rest>>
where
    Start: FnOnce() -> Stage<Traced, Untraced, Span, Rest>,
    Traced: Future,
    Untraced: Future<Output = Traced::Output>,
{
    type Output = Traced::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let mut this = self.project();
        if let Some(start) = this.start.take() {
            this.stage.set(Some(start()));
        }
        let mut finish = Finish(this.stage);
        let stage = finish
            .0
            .as_mut()
            .as_pin_mut()
            .expect("a function was polled after it finished or panicked");
        let poll = match stage.project() {
            StageProjection::Traced { future, .. } => future.poll(cx),
            StageProjection::Untraced { future, .. } => future.poll(cx),
        };
        if poll.is_pending() {
            core::mem::forget(finish);
        }
        poll
    }
}
