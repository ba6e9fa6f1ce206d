pub fn sum_of_squares(
    n: u32,
) -> impl ::core::future::Future<Output = u32> + ::coro_core::Resumable {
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
        /// After the loop on line 6.
        AfterFor { sum: Sum },
    }
    #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
    let machine = ByValue::new(
        State::Start { n },
        |state, cx| -> Poll<u32> {
            let mut next = Resume(take(state));
            loop {
                match next {
                    Resume(State::Start { n }) => {
                        let mut sum = 0;
                        let mut iter = movable(IntoIterator::into_iter(1..=n));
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
                        drop(iter);
                        next = Goto(Label::AfterFor { sum });
                    }
                    Resume(State::AfterYield { mut sum, mut iter }) => {
                        next = Goto(Label::For { iter, sum });
                    }
                    Goto(Label::AfterFor { mut sum }) => {
                        return Poll::Ready(sum);
                    }
                    Resume(State::Finished | State::Panicked) => polled_after_end(state),
                }
            }
            /// You may stop here: the rest is for rustc to check, and for `resume_point`.
            const _: () = ();
            yield_now!(@ imported);
        },
    );
    impl<N, Sum, Iter> States for State<N, Sum, Iter> {
        const FUNCTION: (&str, &str) = ("sum_of_squares", ::core::file!());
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
                Self::Start { .. } => ("Start", 4),
                Self::AfterYield { .. } => ("AfterYield", 9),
                Self::Finished { .. } => ("Finished", 4),
                Self::Panicked { .. } => ("Panicked", 4),
            }
        }
    }
    use ::coro_core::machine::{
        ByValue, Goto, IntoIterator, Iterator, Poll, Resume, Some, States, drop, movable,
        polled_after_end, take,
    };
    machine
}
