pub fn sum_of_squares(
    n: u32,
) -> impl ::core::future::Future<Output = u32> + ::coro_core::Resumable {
    use ::coro_core::machine::{
        Goto, IntoIterator, Iterator, Machine, Poll, Resume, Some, States,
        polled_after_end,
    };
    #[allow(unused_imports)]
    use yield_now as _;
    enum State<N, Sum, Iter> {
        Start { n: N },
        /// line 9: `yield_now!()`
        AfterYield { iter: Iter, sum: Sum },
        Finished,
        Panicked,
    }
    enum Label<Sum, Iter> {
        /// line 6: `for i in 1..=n`
        For { iter: Iter, sum: Sum },
    }
    impl<N, Sum, Iter> States for State<N, Sum, Iter> {
        const FUNCTION: &str = "sum_of_squares";
        const FILE: &str = ::core::file!();
        const LINES: &[(&str, u32)] = &[("Start", 4), ("AfterYield", 9)];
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
                    Resume(State::Start { n }) => {
                        let mut sum = 0;
                        let mut iter = IntoIterator::into_iter(1..=n);
                        next = Goto(Label::For { iter, sum });
                    }
                    Goto(Label::For { mut sum, mut iter }) => {
                        if let Some(i) = Iterator::next(&mut iter) {
                            let square = i * i;
                            sum += square;
                            *state = State::AfterYield { iter, sum };
                            cx.waker().wake_by_ref();
                            return Poll::Pending;
                        }
                        return Poll::Ready(sum);
                    }
                    Resume(State::AfterYield { mut sum, mut iter }) => {
                        next = Goto(Label::For { iter, sum });
                    }
                    Resume(State::Finished | State::Panicked) => {
                        polled_after_end("sum_of_squares")
                    }
                }
            }
        },
    )
}
