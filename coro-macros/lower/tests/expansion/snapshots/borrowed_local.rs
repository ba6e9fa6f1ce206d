pub fn first_byte() -> impl ::core::future::Future<
    Output = u8,
> + ::coro_core::Resumable {
    use ::coro_core::machine::{
        Child, Poll, SlottedMachine, States, awaited, check_borrows, never,
        polled_after_end, same_types,
    };
    #[allow(unused_imports)]
    use await_task as _;
    enum State<PinnedBuffer, Fill> {
        Start,
        /// line 10: `await_task!(fill(&mut buffer))`
        AwaitingFill { child: Fill, buffer: PinnedBuffer },
        Finished,
        Panicked,
    }
    impl<PinnedBuffer, Fill> States for State<PinnedBuffer, Fill> {
        const FUNCTION: &str = "first_byte";
        const FILE: &str = ::core::file!();
        const LINES: &[(&str, u32)] = &[("Start", 8), ("AwaitingFill", 10)];
        const FINISHED: fn() -> Self = || Self::Finished;
        const PANICKED: fn() -> Self = || Self::Panicked;
    }
    #[allow(unused_doc_comments)]
    /// Never runs. The machine hides lifetimes, so rustc checks the borrows in this copy.
    if false {
        return check_borrows(move || -> u8 {
            let mut buffer = [0; 4];
            awaited(fill(&mut buffer));
            buffer[0]
        });
    }
    #[allow(
        warnings,
        unused,
        dangerous_implicit_autorefs,
        clippy::all,
        clippy::pedantic,
        clippy::nursery
    )]
    unsafe {
        SlottedMachine::new(
            State::Start,
            || never(),
            |types| same_types(never(), types),
            |frame, cx| -> Poll<u8> {
                /// `never()` marks code that only tells rustc the types of the state and slots.
                let (mut opened, buffer_slot) = frame
                    .open(|types| same_types(never(), types));
                let state = &mut *opened;
                loop {
                    if let State::AwaitingFill { child, .. } = state
                        && Child::is_pending(child, cx)
                    {
                        return Poll::Pending;
                    }
                    match state.take() {
                        State::Start => {
                            let buffer = buffer_slot.pin([0; 4]);
                            let child = Child::new(fill(&mut *buffer.ptr()));
                            *state = State::AwaitingFill {
                                child,
                                buffer: buffer.rest(),
                            };
                        }
                        State::AwaitingFill { buffer, child } => {
                            let buffer = buffer_slot.resume(buffer);
                            Child::output(child);
                            return Poll::Ready((*buffer.ptr())[0]);
                        }
                        State::Finished | State::Panicked => {
                            polled_after_end("first_byte")
                        }
                    }
                }
            },
        )
    }
}
