//! A `match` with so many arms that suspend that they are tried one by one.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn double(code: u8) -> u8 {
    let doubled = match code {
        0 => await_task!(later(0)),
        1 => await_task!(later(2)),
        2 => await_task!(later(4)),
        3 => await_task!(later(6)),
        4 => await_task!(later(8)),
        5 => await_task!(later(10)),
        6 => await_task!(later(12)),
        7 => await_task!(later(14)),
        8 => await_task!(later(16)),
        9 => await_task!(later(18)),
        10 => await_task!(later(20)),
        11 => await_task!(later(22)),
        12 => await_task!(later(24)),
        13 => await_task!(later(26)),
        14 => await_task!(later(28)),
        15 => await_task!(later(30)),
        16 => await_task!(later(32)),
        17 => await_task!(later(34)),
        18 => await_task!(later(36)),
        19 => await_task!(later(38)),
        20 => await_task!(later(40)),
        21 => await_task!(later(42)),
        22 => await_task!(later(44)),
        23 => await_task!(later(46)),
        24 => await_task!(later(48)),
        25 => await_task!(later(50)),
        26 => await_task!(later(52)),
        27 => await_task!(later(54)),
        28 => await_task!(later(56)),
        29 => await_task!(later(58)),
        30 => await_task!(later(60)),
        31 => await_task!(later(62)),
        32 => await_task!(later(64)),
        33 => await_task!(later(66)),
        34 => await_task!(later(68)),
        35 => await_task!(later(70)),
        36 => await_task!(later(72)),
        37 => await_task!(later(74)),
        38 => await_task!(later(76)),
        39 => await_task!(later(78)),
        40 => await_task!(later(80)),
        41 => await_task!(later(82)),
        _ => 0,
    };
    doubled + 1
}

pub fn main() {
    [0, 41, 42].into_iter().for_each(|code| run(double(code)));
}
