pub fn total(
    price: u32,
) -> impl ::core::future::Future<Output = u32> + ::coro_core::Resumable {
    enum State<Price, Ready> {
        Start { price: Price },
        /// line 7: `await_task!(ready(5))`
        AwaitingReady { child: Ready, price: Price },
        Finished,
        Panicked,
    }
    #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
    let machine = ByValue::new(
        State::Start { price },
        |state, cx| -> Poll<u32> {
            loop {
                if let State::AwaitingReady { child, .. } = state
                    && unsafe { Child::is_pending(child, cx) }
                {
                    return Poll::Pending;
                }
                match take(state) {
                    State::Start { price } => {
                        let child = Child::new(ready(5));
                        *state = State::AwaitingReady {
                            child,
                            price,
                        };
                    }
                    State::AwaitingReady { price, child } => {
                        let output = Child::output(child);
                        let postage = output;
                        return Poll::Ready(price + postage);
                    }
                    State::Finished | State::Panicked => polled_after_end(state),
                }
            }
            /// You may stop here: the rest is for rustc to check, and for `resume_point`.
            const _: () = ();
            await_task!(@ imported);
        },
    );
    impl<Price, Ready> States for State<Price, Ready> {
        const FUNCTION: (&str, &str) = ("total", ::core::file!());
        #[inline]
        fn finished() -> Self {
            Self::Finished
        }
        #[inline]
        fn panicked() -> Self {
            Self::Panicked
        }
        fn name_and_line(&self) -> (&'static str, ::core::primitive::u32) {
            match self {
                Self::Start { .. } => ("Start", 6),
                Self::AwaitingReady { .. } => ("AwaitingReady", 7),
                Self::Finished { .. } => ("Finished", 6),
                Self::Panicked { .. } => ("Panicked", 6),
            }
        }
    }
    use ::coro_core::machine::{ByValue, Child, Poll, States, polled_after_end, take};
    machine
}
