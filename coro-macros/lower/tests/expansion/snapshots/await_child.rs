pub fn total(
    price: u32,
) -> impl ::core::future::Future<Output = u32> + ::coro_core::Resumable {
    use ::coro_core::machine::{ByValue, Child, Poll, States, after_end, take};
    #[repr(u8)]
    enum State<Price, Ready> {
        Start { price: Price },
        /// line 7: `await_task!(ready(5))`
        AwaitingReady { child: Ready, price: Price },
        Finished,
        Panicked,
    }
    unsafe impl<Price, Ready> States for State<Price, Ready> {
        const FUNCTION: (&str, &str) = ("total", ::core::file!());
        const LINES: &str = "Start 6, AwaitingReady 7";
    }
    #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
    ByValue::new(
        State::Start { price },
        |state, cx| -> Poll<u32> {
            await_task!(@ imported);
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
                        let postage = output.0;
                        return Poll::Ready(price + postage);
                    }
                    State::Finished | State::Panicked => after_end(state),
                }
            }
        },
    )
}
