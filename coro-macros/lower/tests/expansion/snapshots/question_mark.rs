pub fn double(
    text: &str,
) -> impl ::core::future::Future<
    Output = Result<u32, ParseIntError>,
> + ::coro_core::Resumable {
    enum State {
        Start,
        /// line 8: `yield_now!()`, holding text, number
        AfterYield,
        Finished,
        Panicked,
    }
    let layout;
    #[allow(warnings, unused, dangerous_implicit_autorefs, clippy::all)]
    let machine = try_poll_fn(
        move |frame, args, state, cx, transpose| unsafe {
            let frame = &frame.open();
            let (number, number_slot) = frame.local(0);
            return transpose(
                loop {
                    match *state {
                        State::Start => {
                            Slot::<u32>::init(number_slot, text.parse()?);
                            *state = State::AfterYield;
                            cx.waker().wake_by_ref();
                            break Pending;
                        }
                        State::AfterYield => {
                            break Ready(Ok(number_slot.take() * 2));
                        }
                        State::Finished | State::Panicked => polled_after_end(state),
                    }
                },
            );
            /// You may stop here: the rest is for rustc to check, and for `resume_point`.
            frame.has_layout((number_slot,), PhantomData { ..layout });
            yield_now!(@ imported);
        },
        Machine::<Result<u32, ParseIntError>>::new((), [0; 1], || never()),
    );
    layout = machine.layout();
    impl States for State {
        const FUNCTION: (&str, &str) = ("double", ::core::file!());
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
                Self::AfterYield { .. } => ("AfterYield", 8),
                Self::Finished { .. } => ("Finished", 6),
                Self::Panicked { .. } => ("Panicked", 6),
            }
        }
    }
    unsafe impl InPlaceStates for State {
        const START: Self = Self::Start;
    }
    machine
        .written_as(async move |()| {
            let true = true else { return any::<Result<u32, ParseIntError>>() };
            let number: u32 = text.parse()?;
            (yielded()).await;
            Ok(number * 2)
        });
    #[allow(warnings, unused, clippy::all)]
    let machine = machine
        .checked_by(async move |()| {
            let true = true else { return any::<Result<u32, ParseIntError>>() };
            let mut number;
            number = temporary::<u32>(text.parse()?);
            drop(yielded().await);
            return Ok(Own(number).take() * 2);
            never();
        });
    use ::coro_core::machine::{
        InPlaceStates, Machine, Own, Pending, PhantomData, Ready, Slot, States, any,
        drop, never, polled_after_end, temporary, try_poll_fn, yielded,
    };
    machine
}
