pub fn first_byte() -> impl ::core::future::Future<
    Output = u8,
> + ::coro_core::Resumable {
    enum State {
        Start,
        /// line 10: `await_task!(fill(&mut buffer))`, holding buffer
        AwaitingFill,
        Finished,
        Panicked,
    }
    let layout;
    #[allow(warnings, unused, dangerous_implicit_autorefs, clippy::all)]
    let machine = poll_fn(
        |frame, args, state, cx| unsafe {
            let frame = &frame.open();
            let (buffer, buffer_slot) = frame.local(0);
            let fill_future = frame.slot(1);
            loop {
                match *state {
                    State::Start => {
                        buffer_slot.init([0; 4]);
                        fill_future.start(fill(&mut *buffer));
                        *state = State::AwaitingFill;
                    }
                    State::AwaitingFill => {
                        let Ready(_) = fill_future.poll(cx) else { return Pending };
                        return Ready((*buffer)[0]);
                    }
                    State::Finished | State::Panicked => polled_after_end(state),
                }
            }
            /// You may stop here: the rest is for rustc to check, and for `resume_point`.
            frame.has_layout((buffer_slot, fill_future), PhantomData { ..layout });
            await_task!(@ imported);
        },
        Machine::<u8>::new((), [0; 1], || never()),
    );
    layout = machine.layout();
    impl States for State {
        const FUNCTION: (&str, &str) = ("first_byte", ::core::file!());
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
                Self::Start { .. } => ("Start", 8),
                Self::AwaitingFill { .. } => ("AwaitingFill", 10),
                Self::Finished { .. } => ("Finished", 8),
                Self::Panicked { .. } => ("Panicked", 8),
            }
        }
    }
    unsafe impl InPlaceStates for State {
        const START: Self = Self::Start;
    }
    machine
        .written_as(async move |()| {
            let true = true else { return any::<u8>() };
            let mut buffer = [0; 4];
            (fill(&mut buffer)).await;
            buffer[0]
        });
    #[allow(warnings, unused, clippy::all)]
    let machine = machine
        .checked_by(async move |()| {
            let true = true else { return any::<u8>() };
            let mut buffer;
            buffer = [0; 4];
            {
                let mut fill_future;
                fill_future = into_future((fill(&mut buffer)));
                drop(fill_future.await);
            };
            return buffer[0];
            never();
        });
    use ::coro_core::machine::{
        InPlaceStates, Machine, Pending, PhantomData, Ready, States, any, drop,
        into_future, never, poll_fn, polled_after_end,
    };
    machine
}
