pub fn first_byte() -> impl ::core::future::Future<
    Output = u8,
> + ::coro_core::Resumable {
    use ::coro_core::machine::{
        Machine, Pending, Ready, States, any, drop, into_future, never,
    };
    #[repr(u8)]
    enum State {
        Start,
        /// line 10: `await_task!(fill(&mut buffer))`, holding buffer
        AwaitingFill,
    }
    #[allow(warnings, unused, dangerous_implicit_autorefs, clippy::all)]
    let step = Machine::<u8>::in_place(())
        .step(|frame, (), cx| unsafe {
            await_task!(@ imported);
            let (frame, state, (buffer, child)) = frame.open(|it| it.link(never()));
            loop {
                match *state {
                    State::Start => {
                        buffer.init([0; 4]);
                        child.start(fill(&mut *buffer.ptr()));
                        *state = State::AwaitingFill;
                    }
                    State::AwaitingFill => {
                        let Ready(_) = child.poll(cx) else { return Pending };
                        return Ready((*buffer.ptr())[0]);
                    }
                }
            }
        })
        .frame([0; 1], || never());
    /// You may stop here: the rest is for `resume_point`, and for rustc to check. It never runs.
    unsafe impl States for State {
        const FUNCTION: (&str, &str) = ("first_byte", ::core::file!());
        const LINES: &str = "Start 8, AwaitingFill 10";
    }
    step.written_as(async move |()| {
        let true = true else { return any::<u8>() };
        let mut buffer = [0; 4];
        (fill(&mut buffer)).await;
        buffer[0]
    });
    #[allow(warnings, unused, clippy::all)]
    step.checked_by(async move |()| {
        let true = true else { return any::<u8>() };
        let mut buffer;
        buffer = [0; 4];
        {
            let mut child;
            child = into_future((fill(&mut buffer)));
            drop(child.await);
        };
        return buffer[0];
        never();
    })
}
