//! Print what `tracing` and `log` are told.

use log::kv::{Error, Key, Value, VisitSource};
use tracing_subscriber::fmt::format::FmtSpan;

/// Prints each event, and each time that a span is made, entered, left and closed.
pub fn print_spans() {
    let format = tracing_subscriber::fmt().without_time().with_target(false);
    format.with_max_level(tracing::Level::DEBUG).with_span_events(FmtSpan::FULL).init();
}

pub fn print_logs() {
    log::set_logger(&Printer).unwrap();
    log::set_max_level(log::LevelFilter::Debug);
}

struct Printer;

impl log::Log for Printer {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        record.key_values().visit(&mut Self).unwrap();
        println!("{} {}", record.level(), record.args());
    }

    fn flush(&self) {}
}

impl VisitSource<'_> for Printer {
    fn visit_pair(&mut self, key: Key<'_>, value: Value<'_>) -> Result<(), Error> {
        print!("{key}={value} ");
        Ok(())
    }
}
