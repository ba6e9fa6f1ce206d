pub fn double(
    text: &str,
) -> impl ::core::future::Future<
    Output = Result<u32, ParseIntError>,
> + ::coro_core::Resumable {
    use ::coro_core::machine::{Machine, Poll, States, polled_after_end};
    #[allow(unused_imports)]
    use yield_now as _;
    enum State<Text, Number> {
        Start { text: Text },
        /// line 8: `yield_now!()`
        AfterYield { number: Number },
        Finished,
        Panicked,
    }
    impl<Text, Number> States for State<Text, Number> {
        const FUNCTION: &str = "double";
        const FILE: &str = ::core::file!();
        const LINES: &[(&str, u32)] = &[("Start", 6), ("AfterYield", 8)];
        const FINISHED: fn() -> Self = || Self::Finished;
        const PANICKED: fn() -> Self = || Self::Panicked;
    }
    #[allow(unused_mut, unused_variables, unused_assignments, unreachable_code)]
    Machine::new(
        State::Start { text },
        |state, cx| -> Poll<Result<u32, ParseIntError>> {
            match state.take() {
                State::Start { text } => {
                    let number: u32 = text.parse()?;
                    *state = State::AfterYield { number };
                    cx.waker().wake_by_ref();
                    return Poll::Pending;
                }
                State::AfterYield { number } => {
                    return Poll::Ready(Ok(number * 2));
                }
                State::Finished | State::Panicked => polled_after_end("double"),
            }
        },
    )
}
