use std::io::{ErrorKind, Read};

use coro_core::{async_fn, await_task};

use crate::reactor::{Socket, next_event, run};

#[async_fn]
fn read(socket: &Socket, buffer: &mut [u8]) -> usize {
    loop {
        match (&socket.stream).read(buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            result => return result.unwrap(),
        }
        await_task!(next_event(socket));
    }
}

pub fn main() {
    run(async |socket, buffer| read(socket, buffer).await).unwrap();
}
