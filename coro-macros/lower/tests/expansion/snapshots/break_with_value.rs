pub fn odd_part_squared(
    n: u32,
) -> impl ::core::future::Future<Output = u32> + ::coro_core::Resumable {
    enum State<N> {
        Start { n: N },
        /// line 10: `yield_now!()`
        AfterYield { n: N },
        Finished,
        Panicked,
    }
    enum Label<N, Odd> {
        /// line 5: `loop`
        Loop { n: N },
        /// After the loop on line 5.
        AfterLoop { odd: Odd },
    }
    #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
    let machine = ByValue::new(
        State::Start { n },
        |state, cx| -> Poll<u32> {
            let mut next = Resume(take(state));
            loop {
                match next {
                    Resume(State::Start { mut n }) => {
                        next = Goto(Label::Loop { n });
                    }
                    Goto(Label::Loop { mut n }) => {
                        let odd: _;
                        if n % 2 == 1 {
                            {
                                odd = n;
                                next = Goto(Label::AfterLoop { odd });
                                continue;
                            };
                        }
                        n /= 2;
                        *state = State::AfterYield { n };
                        cx.waker().wake_by_ref();
                        return Poll::Pending;
                    }
                    Resume(State::AfterYield { mut n }) => {
                        next = Goto(Label::Loop { n });
                    }
                    Goto(Label::AfterLoop { odd }) => {
                        return Poll::Ready(odd * odd);
                    }
                    Resume(State::Finished | State::Panicked) => polled_after_end(state),
                }
            }
            /// You may stop here: the rest is for rustc to check, and for `resume_point`.
            const _: () = ();
            yield_now!(@ imported);
        },
    );
    #[allow(unreachable_code)]
    if false {
        never();
        _ = movable(n);
    }
    impl<N> States for State<N> {
        const FUNCTION: (&str, &str) = ("odd_part_squared", ::core::file!());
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
                Self::AfterYield { .. } => ("AfterYield", 10),
                Self::Finished { .. } => ("Finished", 4),
                Self::Panicked { .. } => ("Panicked", 4),
            }
        }
    }
    use ::coro_core::machine::{
        ByValue, Goto, Poll, Resume, States, movable, never, polled_after_end, take,
    };
    machine
}
