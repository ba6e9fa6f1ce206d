pub fn double(
    text: &str,
) -> impl ::core::future::Future<
    Output = Result<u32, ParseIntError>,
> + ::coro_core::Resumable {
    use ::coro_core::machine::{
        Machine, Own, Pending, Ready, Slot, States, any, drop, never, temporary, yielded,
    };
    #[repr(u8)]
    enum State {
        Start,
        /// line 8: `yield_now!()`, holding text, number
        AfterYield,
    }
    #[allow(warnings, unused, dangerous_implicit_autorefs, clippy::all)]
    let step = Machine::<Result<u32, ParseIntError>>::in_place((text,))
        .try_step(|frame, (text,), cx, wrap| unsafe {
            yield_now!(@ imported);
            let (frame, state, (number,)) = frame.open(|it| it.link(never()));
            loop {
                match *state {
                    State::Start => {
                        Slot::<u32>::init(number, (*text.ptr()).parse()?);
                        *state = State::AfterYield;
                        cx.waker().wake_by_ref();
                        return wrap(Pending);
                    }
                    State::AfterYield => {
                        return wrap(Ready(Ok(number.take() * 2)));
                    }
                }
            }
        })
        .frame([0; 1], || never());
    /// You may stop here: the rest is for `resume_point`, and for rustc to check. It never runs.
    unsafe impl States for State {
        const FUNCTION: (&str, &str) = ("double", ::core::file!());
        const LINES: &str = "Start 6, AfterYield 8";
    }
    step.written_as(async move |(text,)| {
        let true = true else { return any::<Result<u32, ParseIntError>>() };
        let number: u32 = text.parse()?;
        (yielded()).await;
        Ok(number * 2)
    });
    #[allow(warnings, unused, clippy::all)]
    step.checked_by(async move |(mut text,)| {
        let true = true else { return any::<Result<u32, ParseIntError>>() };
        let mut number;
        number = temporary::<u32>(text.parse()?);
        drop(yielded().await);
        return Ok(Own(number).take() * 2);
        never();
    })
}
