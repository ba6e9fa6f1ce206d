//! The import suggests that this `info!` takes a logger first. It is that of `tracing`, whose field must keep its name.

mod slog {
    pub use tracing::*;
}

use self::slog::info;

struct Server {
    port: u16,
}

impl Server {
    #[coro::async_fn]
    async fn serve(&mut self) {
        std::future::ready(self.port).await;
        info!(self.port, "listening");
    }
}

fn main() {}
