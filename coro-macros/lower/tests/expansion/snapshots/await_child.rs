pub fn total(
    price: u32,
) -> impl ::core::future::Future<Output = u32> + ::coro_core::Resumable {
    use ::coro_core::machine::{Child, Machine, Poll, States, polled_after_end};
    #[allow(unused_imports)]
    use await_task as _;
    enum State<Price, Ready> {
        Start { price: Price },
        /// line 7: `await_task!(ready(5))`
        AwaitingReady { child: Ready, price: Price },
        Finished,
        Panicked,
    }
    impl<Price, Ready> States for State<Price, Ready> {
        const FUNCTION: &str = "total";
        const FILE: &str = ::core::file!();
        const LINES: &[(&str, u32)] = &[("Start", 6), ("AwaitingReady", 7)];
        const FINISHED: fn() -> Self = || Self::Finished;
        const PANICKED: fn() -> Self = || Self::Panicked;
    }
    #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
    Machine::new(
        State::Start { price },
        |state, cx| -> Poll<u32> {
            loop {
                if let State::AwaitingReady { child, .. } = state
                    && unsafe { Child::is_pending(child, cx) }
                {
                    return Poll::Pending;
                }
                match state.take() {
                    State::Start { price } => {
                        let child = Child::new(ready(5));
                        *state = State::AwaitingReady {
                            child,
                            price,
                        };
                    }
                    State::AwaitingReady { price, child } => {
                        let postage = Child::output(child);
                        return Poll::Ready(price + postage);
                    }
                    State::Finished | State::Panicked => polled_after_end("total"),
                }
            }
        },
    )
}
