//! A client that asks a server for an address, and asks again when a timer fires. It is stepped with one
//! event at a time, and a child reads its packets from a buffer that the caller reuses.
//!
//! This is a port of `lease.c`. It takes only `println!` from `std`, so `examples/embedded` runs this
//! very file on a Cortex-M3.

use core::fmt;

use coro_core::protothread::StaticProtothread;
use coro_core::{Step, async_fn, await_task, wait_until, yield_now};

const TRIES: u32 = 3;
const FIRST_TICKS: u32 = 2;

/// What arrives in each tick. A packet is `$`, a kind, a length, that many digits, and the last digit of
/// their sum. An offer (O) has an address, and a grant (G) has the ticks for which it may be used.
const SCRIPT: &[&str] = &[
    "", "", "", "~$O", "242", "6", "$G156$G", "155", "", "", "", "", "", "$G111", "$O3105", "6",
    "$G1", "", "", "", "", "", "", "", "", "", "", "", "", "",
];

#[derive(Clone, Copy, PartialEq)]
enum Event {
    Start,
    Data,
    Timer,
}

enum Failure {
    Damaged,
    TimedOut,
}

struct Link {
    now: u32,
    deadline: u32,
}

struct Packet {
    kind: u8,
    value: u32,
}

fn report(link: &Link, what: fmt::Arguments<'_>) {
    println!("{:2}: {}", link.now, what);
}

/// In C this is the macro `READ_BYTE`, and its `PT_EXIT` is the caller's `?`.
#[async_fn]
fn read_byte(
    #[context] _: &mut Link,
    #[context] event: Event,
    #[context] input: &mut &[u8],
) -> Result<u8, Failure> {
    wait_until!(!input.is_empty() || event == Event::Timer);
    input.split_off_first().copied().ok_or(Failure::TimedOut)
}

#[async_fn]
fn read_packet(
    #[context] link: &mut Link,
    #[context] _: Event,
    #[context] _: &mut &[u8],
) -> Result<Packet, Failure> {
    loop {
        let byte = await_task!(read_byte())?;
        if byte == b'$' {
            break;
        }
        report(link, format_args!("noise: {}", char::from(byte)));
    }
    let kind = await_task!(read_byte())?;
    let mut value = 0;
    let mut sum = 0;
    let length = await_task!(read_byte())? & 0xf;
    for _ in 0..length {
        let digit = await_task!(read_byte())? & 0xf;
        value = (value * 10 + u32::from(digit)) % 1000;
        sum += digit;
    }
    let check = await_task!(read_byte())? & 0xf;
    if check == sum % 10 { Ok(Packet { kind, value }) } else { Err(Failure::Damaged) }
}

#[async_fn]
fn client(#[context] link: &mut Link, #[context] event: Event, #[context] _: &mut &[u8]) {
    'discover: loop {
        let mut expected = b'O';
        let mut address = 0;
        let mut tries = 0;
        while tries < TRIES {
            let name = if expected == b'O' { "discover" } else { "request" };
            report(link, format_args!("send {name}, try {}", tries + 1));
            link.deadline = link.now + (FIRST_TICKS << tries);
            yield_now!();
            let answer = loop {
                match await_task!(read_packet()) {
                    Err(Failure::Damaged) => report(link, format_args!("damaged packet")),
                    Err(Failure::TimedOut) => break None,
                    Ok(packet) if packet.kind == expected => break Some(packet.value),
                    Ok(_) => {}
                }
            };
            match answer {
                None => tries += 1,
                Some(offered) if expected == b'O' => {
                    address = offered;
                    expected = b'G';
                    tries = 0;
                }
                Some(ticks) => {
                    report(link, format_args!("address {address}, for {ticks} ticks"));
                    link.deadline = link.now + ticks;
                    wait_until!(event == Event::Timer);
                    report(link, format_args!("the lease has run out"));
                    continue 'discover;
                }
            }
        }
        report(link, format_args!("no answer"));
        return;
    }
}

/// What each step is lent, as the parameter of a function.
type Lent = fn((&mut Link, Event, &mut &[u8]));

static THREAD: StaticProtothread<64, (), Lent> = StaticProtothread::new();

/// Gives the client an event, and says whether it has ended.
fn deliver(link: &mut Link, event: Event, mut input: &[u8]) -> bool {
    THREAD.step_with((link, event, &mut input)).unwrap() != Step::Waiting
}

pub fn main() {
    let mut link = Link { now: 0, deadline: 0 };
    let mut buffer = [0; 8];
    THREAD.start(client()).unwrap();
    deliver(&mut link, Event::Start, &[]);
    for arrived in SCRIPT {
        link.now += 1;
        let input = &mut buffer[..arrived.len()];
        input.copy_from_slice(arrived.as_bytes());
        if !input.is_empty() && deliver(&mut link, Event::Data, input) {
            break;
        }
        if link.now == link.deadline && deliver(&mut link, Event::Timer, &[]) {
            break;
        }
    }
    report(&link, format_args!("stopped"));
}
