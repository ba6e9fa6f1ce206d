pub fn odd_part_squared(
    n: u32,
) -> impl ::core::future::Future<Output = u32> + ::coro_core::Resumable {
    use ::coro_core::machine::{
        Goto, Machine, ManuallyDrop, Poll, Resume, States, polled_after_end,
    };
    #[allow(unused_imports)]
    use yield_now as _;
    enum State<N> {
        Start { n: N },
        /// line 10: `yield_now!()`
        AfterYield { n: N },
        Finished,
        Panicked,
    }
    enum Label<N, Value> {
        /// line 5: `loop`
        Loop { n: N },
        /// After the loop on line 5.
        AfterLoop { value: Value },
    }
    impl<N> States for State<N> {
        const FUNCTION: &str = "odd_part_squared";
        const FILE: &str = ::core::file!();
        const LINES: &[(&str, u32)] = &[("Start", 4), ("AfterYield", 10)];
        const FINISHED: fn() -> Self = || Self::Finished;
        const PANICKED: fn() -> Self = || Self::Panicked;
    }
    #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
    Machine::new(
        State::Start { n },
        |state, cx| -> Poll<u32> {
            let mut next = Resume(state.take());
            loop {
                match next {
                    Resume(State::Start { mut n }) => {
                        next = Goto(Label::Loop { n });
                    }
                    Goto(Label::Loop { mut n }) => {
                        let value;
                        if n % 2 == 1 {
                            value = ManuallyDrop::new(n);
                            next = Goto(Label::AfterLoop { value });
                            continue;
                        }
                        n /= 2;
                        *state = State::AfterYield { n };
                        cx.waker().wake_by_ref();
                        return Poll::Pending;
                    }
                    Resume(State::AfterYield { mut n }) => {
                        next = Goto(Label::Loop { n });
                    }
                    Goto(Label::AfterLoop { value }) => {
                        let odd = ManuallyDrop::into_inner(value);
                        return Poll::Ready(odd * odd);
                    }
                    Resume(State::Finished | State::Panicked) => {
                        polled_after_end("odd_part_squared")
                    }
                }
            }
        },
    )
}
