//! A macro before a suspension may end in `;`, be several statements, or have a standard name.

use super::async_fn;
use crate::support::*;

macro_rules! say {
    ($($words:tt)*) => {
        println!($($words)*);
    };
}

macro_rules! check {
    ($value:expr) => {
        let seen = $value.len();
        drop(Loud("inside"));
        if seen > 3 {
            return Err(seen);
        }
    };
}

macro_rules! assert_ne {
    ($found:expr, $other:expr) => {
        println!("{} is {:?}, and not {:?}", stringify!($found), $found, $other)
    };
}

#[derive(Debug)]
struct Server(u8);

impl Server {
    #[async_fn]
    async fn talk(&self, text: String) -> Result<u8, usize> {
        say!("{self:?} got {text}");
        check!(text);
        later(&text).await;
        assert_ne!(text, "other");
        say!("{}", self.0);
        later(Ok(self.0)).await
    }

    #[async_fn]
    async fn change(&mut self) {
        say!("{self:?}");
        self.0 += later(1).await;
        println!("{self:?}");
        panic!("{self:?}");
    }
}

#[async_fn]
#[allow(non_snake_case)]
async fn upper_case(first: u8) -> u8 {
    let LIMIT: u8 = first + 1;
    later(&LIMIT).await + LIMIT
}

pub fn main() {
    run(Server(1).talk("abc".into()));
    run(Server(1).talk("longer".into()));
    catch(|| run(Server(1).change()));
    run(upper_case(1));
}
