pub fn odd_part_squared(
    n: u32,
) -> impl ::core::future::Future<Output = u32> + ::coro_core::Resumable {
    use ::coro_core::machine::{
        ByValue, Goto, Poll, Resume, States, after_end, movable, take,
    };
    #[repr(u8)]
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
    unsafe impl<N> States for State<N> {
        const FUNCTION: (&str, &str) = ("odd_part_squared", ::core::file!());
        const LINES: &str = "Start 4, AfterYield 10";
    }
    #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
    ByValue::new(
        State::Start { n: movable(n) },
        |state, cx| -> Poll<u32> {
            yield_now!(@ imported);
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
                    Resume(State::Finished | State::Panicked) => after_end(state),
                }
            }
        },
    )
}
