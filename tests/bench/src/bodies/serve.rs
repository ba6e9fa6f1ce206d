#[async_fn]
pub fn serve(listener: std::net::TcpListener, connections: u64) {
    let listener = TcpListener::from_std(listener).unwrap();
    let mut handles = Vec::new();
    for _ in 0..connections {
        let (stream, _) = await_task!(listener.accept()).unwrap();
        stream.set_nodelay(true).unwrap();
        handles.push(spawn(echo(stream)));
    }
    for handle in handles {
        joined(await_task!(handle));
    }
}
