#[async_fn]
fn echo(mut stream: TcpStream) {
    let mut buffer = vec![0; crate::BUFFER];
    loop {
        let length = await_task!(stream.read(&mut buffer)).unwrap();
        if length == 0 {
            return;
        }
        await_task!(stream.write_all(&buffer[..length])).unwrap();
    }
}
