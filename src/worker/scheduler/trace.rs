//! The scheduler's turns, for a spreadsheet.

use super::Client;
use crate::formats::table;

/// A client's account at the moment when it got a turn. Times are in microseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceLine {
    pub turn: u64,
    pub client: Client,
    pub share: u32,
    pub estimate: i64,
    pub used: i64,
    pub lag: i64,
}

pub fn trace_csv<'a>(lines: impl IntoIterator<Item = &'a TraceLine>) -> String {
    let ms = |micros: i64| table::Field::from(micros as f64 / 1000.0);
    let mut csv = table::header(&[
        "turn",
        "who",
        "share",
        "estimate_ms",
        "credit_ms",
        "used_ms",
        "lag_ms",
    ]);
    for line in lines {
        csv += &table::row([
            line.turn.into(),
            line.client.to_string().into(),
            line.share.into(),
            ms(line.estimate),
            ms(line.used + line.lag),
            ms(line.used),
            ms(line.lag),
        ]);
    }
    csv
}
