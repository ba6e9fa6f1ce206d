#[async_fn]
#[allow(unused_mut, reason = "some receivers take `&self`")]
fn answer(trips: u64, mut questions: Receiver<u64>, answers: Sender<u64>) {
    for _ in 0..trips {
        let number = await_task!(questions.recv()).unwrap();
        await_task!(answers.send(number + 1)).unwrap();
    }
}

#[async_fn]
#[allow(unused_mut, reason = "some receivers take `&self`")]
fn ask(trips: u64, questions: Sender<u64>, mut answers: Receiver<u64>) -> u64 {
    let mut number = 0;
    for _ in 0..trips {
        await_task!(questions.send(number)).unwrap();
        number = await_task!(answers.recv()).unwrap();
    }
    number
}

/// Both ends are tasks, since most schedulers wake the future of `block_on` by a slower way.
#[async_fn]
pub fn round_trips(trips: u64) -> u64 {
    let (question_sender, question_receiver) = channel(1);
    let (answer_sender, answer_receiver) = channel(1);
    let answering = spawn(answer(trips, question_receiver, answer_sender));
    let asking = spawn(ask(trips, question_sender, answer_receiver));
    assert_eq!(joined(await_task!(asking)), trips);
    joined(await_task!(answering));
    trips
}
