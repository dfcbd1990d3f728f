//! What is settled with an engine before its first game: who it is, and its options.

use std::time::Duration;

use super::ClientError::{self, Unfit};
use super::connection::Connection;
use crate::formats::text::excerpt;

/// Options that would let an engine use more than its one thread, or think on its
/// opponent's time. They are set for any engine that has them, unless the user sets them.
const FAIR_OPTIONS: [(&str, &str); 4] = [
    ("PonderDuringIdle", "Disabled"),
    ("MaxHelperThreads", "None"),
    ("BackgroundPondering", "False"),
    ("NumThreads", "1"),
];

/// Reads the `info` that an engine prints at start, and returns the expansions it plays.
pub(super) fn greet(
    connection: &mut Connection,
    patience: Duration,
    abandon: &dyn Fn() -> bool,
) -> Result<Vec<String>, ClientError> {
    let not_an_engine = |why| Unfit(format!("it is not a UHP engine: {why}"));
    let info = match connection.receive("greeting", patience, abandon) {
        Err(ClientError::Fault(fault)) => return Err(not_an_engine(fault.detail)),
        other => other?,
    };
    let Some(id) = info.0.iter().position(|line| line.starts_with("id ")) else {
        return Err(not_an_engine("its greeting has no `id` line".to_owned()));
    };
    let capabilities = info.0[id + 1..].iter().flat_map(|line| line.split(';'));
    Ok(capabilities.map(|name| name.trim().to_owned()).collect())
}

pub(super) fn set_options(
    connection: &mut Connection,
    chosen: &[(String, String)],
    patience: Duration,
    abandon: &dyn Fn() -> bool,
) -> Result<(), ClientError> {
    let listing = connection.ask("options", patience, abandon)?;
    let known: Vec<&str> = listing
        .0
        .iter()
        .filter_map(|line| Some(line.split_once(';')?.0))
        .collect();
    let fair = FAIR_OPTIONS.into_iter().filter(|(name, _)| {
        known.contains(name) && !chosen.iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
    });
    for (name, value) in fair.chain(chosen.iter().map(|(name, value)| (&**name, &**value))) {
        let Some(name) = known.iter().find(|known| known.eq_ignore_ascii_case(name)) else {
            let known = if known.is_empty() {
                "none".to_owned()
            } else {
                known.join(", ")
            };
            return Err(Unfit(format!("it has no option {name}; it has {known}")));
        };
        let reply = connection.ask(&format!("options set {name} {value}"), patience, abandon)?;
        if let Some(refusal) = reply.refusal() {
            return Err(Unfit(format!(
                "it refused {name}={value}: {}",
                excerpt(refusal)
            )));
        }
        // Mzinga clamps a number and ignores a word it does not know, and reports no error.
        if let Some(kept) = reply.last().split(';').nth(2)
            && !same_value(kept, value)
        {
            return Err(Unfit(format!(
                "it kept {name} at {} when given {value}",
                excerpt(kept)
            )));
        }
    }
    Ok(())
}

fn same_value(kept: &str, given: &str) -> bool {
    match (kept.parse::<f64>(), given.parse::<f64>()) {
        // An engine may print a number with fewer digits than it was given.
        (Ok(kept), Ok(given)) => (kept - given).abs() <= 1e-5 * given.abs().max(1.0),
        _ => kept.eq_ignore_ascii_case(given),
    }
}
