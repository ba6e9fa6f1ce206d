//! The load: blocking sockets on one thread, with one request in flight on each.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};

const PATIENCE: Duration = Duration::from_secs(20);
const WARM_UP_REQUESTS: u64 = 4000;
const REQUESTS: u64 = 24_000;

struct Client {
    streams: Vec<TcpStream>,
    message: Vec<u8>,
    reply: Vec<u8>,
}

impl Client {
    /// Goes round the connections, checking each one's reply and sending it the next request.
    fn exchange(&mut self, at_least: u64) -> u64 {
        let connections = self.streams.len() as u64;
        let laps = at_least.div_ceil(connections);
        for lap in 0..=laps {
            for stream in &mut self.streams {
                if lap > 0 {
                    stream.read_exact(&mut self.reply).unwrap();
                    assert!(self.reply == self.message, "the reply differs");
                }
                if lap < laps {
                    stream.write_all(&self.message).unwrap();
                }
            }
        }
        laps * connections
    }
}

/// The nanoseconds of CPU a request that every thread but this one took.
pub fn measure(server: SocketAddr, connections: u64, length: usize) -> f64 {
    let connect = |_| {
        let stream = TcpStream::connect_timeout(&server, PATIENCE).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        stream
    };
    let mut client = Client {
        streams: (0..connections).map(connect).collect(),
        message: (0..=250).cycle().take(length).collect(),
        reply: vec![0; length],
    };
    client.exchange(WARM_UP_REQUESTS);
    let (process, own) = (ProcessTime::now(), ThreadTime::now());
    let requests = client.exchange(REQUESTS);
    (process.elapsed() - own.elapsed()).as_nanos() as f64 / requests as f64
}
