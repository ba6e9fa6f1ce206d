//! Echo servers on loopback. The work is the length of a message, and the size is the connections.

mod client;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::thread;

use coro_bench::{REFUSED, Sample};
use socket2::{Domain, Socket, Type};

/// What one read can take, which is also a block of `coro_core::uring`.
const BUFFER: usize = 16 * 1024;

fn joined(result: Result<(), impl std::fmt::Debug>) {
    result.unwrap();
}

mod on_epoll {
    use super::joined;
    use coro_core::net::{TcpListener, TcpStream};
    use coro_core::{async_fn, await_task, spawn};

    include!("../../bodies/echo.rs");
    include!("../../bodies/serve.rs");
}

mod on_tokio {
    use super::joined;
    use coro_native::{async_fn, await_task};
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::{TcpListener, TcpStream};
    use tokio::spawn;

    include!("../../bodies/echo.rs");
    include!("../../bodies/serve.rs");
}

mod on_uring {
    use super::joined;
    use coro_core::uring::{TcpListener, TcpStream};
    use coro_core::{async_fn, await_task, spawn};

    #[async_fn]
    fn echo(stream: TcpStream) {
        loop {
            let buffer = await_task!(stream.recv()).unwrap();
            if buffer.is_empty() {
                return;
            }
            await_task!(stream.send_all(buffer)).unwrap();
        }
    }

    include!("../../bodies/serve.rs");
}

mod on_monoio {
    use std::convert::identity as joined;

    use coro_native::{async_fn, await_task};
    use monoio::io::{AsyncReadRent, AsyncWriteRentExt};
    use monoio::net::{TcpListener, TcpStream};
    use monoio::spawn;

    async fn echo(mut stream: TcpStream) {
        let mut buffer = Vec::with_capacity(crate::BUFFER);
        loop {
            let (read, filled) = stream.read(buffer).await;
            if read.unwrap() == 0 {
                return;
            }
            let (written, emptied) = stream.write_all(filled).await;
            written.unwrap();
            buffer = emptied;
        }
    }

    include!("../../bodies/serve.rs");
}

fn listen(backlog: u64) -> TcpListener {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into()).unwrap();
    socket.listen(backlog.try_into().unwrap()).unwrap();
    socket.into()
}

fn uring_is_refused() -> bool {
    let attempt = coro_core::block_on(async { coro_core::uring::TcpListener::from_std(listen(1)) });
    attempt.is_err_and(|error| error.kind() == ErrorKind::Unsupported)
}

fn serve(sample: &Sample, listener: TcpListener) {
    match sample.contender.as_str() {
        "coro-epoll" => coro_core::block_on(on_epoll::serve(listener, sample.size)),
        "coro-uring" => coro_core::block_on(on_uring::serve(listener, sample.size)),
        "tokio" => {
            listener.set_nonblocking(true).unwrap();
            let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
            runtime.unwrap().block_on(on_tokio::serve(listener, sample.size));
        }
        "monoio" => {
            let runtime = monoio::RuntimeBuilder::<monoio::IoUringDriver>::new().build();
            runtime.unwrap().block_on(on_monoio::serve(listener, sample.size));
        }
        _ => sample.unknown(),
    }
}

fn main() {
    let sample = Sample::from_arguments();
    let needs_uring = matches!(sample.contender.as_str(), "coro-uring" | "monoio");
    if needs_uring && thread::spawn(uring_is_refused).join().unwrap() {
        return println!("{REFUSED}");
    }
    rlimit::increase_nofile_limit(2 * sample.size + 64).unwrap();
    let (connections, length) = (sample.size, sample.work.parse().unwrap());
    let listener = listen(connections);
    let address = listener.local_addr().unwrap();

    // Left alone, the kernel sometimes puts both ends on one core, which changes the batches.
    let cores = core_affinity::get_core_ids().unwrap();
    let (client_core, server_core) = (cores[0], cores[cores.len() - 1]);
    let server = thread::spawn(move || {
        core_affinity::set_for_current(server_core);
        serve(&sample, listener);
    });
    core_affinity::set_for_current(client_core);
    let cost = client::measure(address, connections, length);
    server.join().unwrap();
    println!("{cost}");
}
