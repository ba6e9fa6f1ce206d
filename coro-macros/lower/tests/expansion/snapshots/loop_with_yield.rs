pub fn sum_of_squares(
    n: u32,
) -> impl ::core::future::Future<Output = u32> + ::coro_core::Resumable {
    use ::coro_core::machine::{
        ByValue, Goto, IntoIterator, Iterator, Poll, Resume, Some, States, after_end,
        drop, movable, take,
    };
    #[repr(u8)]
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
    unsafe impl<N, Sum, Iter> States for State<N, Sum, Iter> {
        const FUNCTION: (&str, &str) = ("sum_of_squares", ::core::file!());
        const LINES: &str = "Start 4, AfterYield 9";
    }
    #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
    ByValue::new(
        State::Start { n },
        |state, cx| -> Poll<u32> {
            yield_now!(@ imported);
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
                        return Poll::Ready(sum);
                    }
                    Resume(State::AfterYield { mut sum, mut iter }) => {
                        next = Goto(Label::For { iter, sum });
                    }
                    Resume(State::Finished | State::Panicked) => after_end(state),
                }
            }
        },
    )
}
