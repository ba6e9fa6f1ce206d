//! A UART driver waits on status flags, checks a packet and always powers down.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::cell::{Cell, RefCell};

#[derive(Default)]
struct Registers {
    busy: Cell<u8>,
    rx: RefCell<Vec<u8>>,
    tx: RefCell<Vec<u8>>,
}

#[derive(Debug)]
enum Error {
    Timeout,
    Checksum { expected: u8, found: u8 },
}

struct Uart<'a> {
    registers: &'a Registers,
}

impl Uart<'_> {
    #[async_fn]
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            while self.registers.busy.get() > 0 {
                self.registers.busy.set(self.registers.busy.get() - 1);
                yield_now!();
            }
            self.registers.tx.borrow_mut().push(byte);
            self.registers.busy.set(1);
        }
    }

    #[async_fn]
    fn read_byte(&mut self) -> Result<u8, Error> {
        for _ in 0..2 {
            yield_now!();
            if let Some(byte) = self.registers.rx.borrow_mut().pop() {
                return Ok(byte);
            }
        }
        Err(Error::Timeout)
    }

    #[async_fn]
    fn query<const N: usize>(&mut self, command: u8) -> Result<[u8; N], Error> {
        let _power = Loud("power");
        await_task!(self.write(&[0x7e, command]));
        let mut payload = [0; N];
        let mut expected = 0u8;
        for slot in &mut payload {
            *slot = await_task!(self.read_byte())?;
            expected ^= *slot;
        }
        let found = await_task!(self.read_byte())?;
        if found != expected {
            return Err(Error::Checksum { expected, found });
        }
        Ok(payload)
    }
}

pub fn main() {
    let registers = Registers::default();
    let mut uart = Uart { registers: &registers };
    for incoming in [vec![3, 2, 1], vec![9, 2, 1], vec![1]] {
        registers.rx.replace(incoming);
        run(uart.query::<2>(0x10));
    }
    poll_then_drop(uart.query::<2>(0x11), 1);
    println!("sent {:02x?}", registers.tx.borrow());
}
