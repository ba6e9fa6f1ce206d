//! The `Guard` drops after `text`, which native async refuses too.

use coro_core::{async_fn, yield_now};

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

struct Guard<'a>(&'a str);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        println!("{}", self.0);
    }
}

struct Job {
    is_big: bool,
}

impl Job {
    #[async_fn]
    async fn run(self) {
        let mut total = 0;
        {
            let text = String::from("text");
            yield_now!();
            total += same!(Guard(&text)).0.len() + if same!(self.is_big) { 1 } else { 0 }
        };
        std::future::ready(&self).await;
        println!("{}", total);
    }
}

fn main() {}
