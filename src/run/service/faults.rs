//! Finds everything that is wrong with a client's settings, so that a form can show it at once.

use serde_json::Value;

use super::{Service, ServiceError, joined};
use crate::run::{
    ConfigError, MatchConfig, RunConfig,
    config::{Plan, parse_json},
    lineup::Lineup,
};

const MOST_FAULTS: usize = 20;

/// Too much depends on these keys for the others to be judged without them.
const FOUNDATIONS: [&str; 3] = ["game_type", "features", "engine"];
const LISTS_OF_PLAYERS: [&str; 3] = ["start", "proof.yardsticks", "players"];

/// What the settings are meant to start.
#[derive(Clone, Copy)]
pub enum Form {
    Run,
    Match,
}

impl Service {
    /// Checking stops at a fault. So the value at fault is replaced by a default, and the rest is
    /// checked again. No book is built, and no engine is waited for.
    pub async fn faults(
        &self,
        form: Form,
        mut written: Value,
    ) -> Result<Vec<ConfigError>, ServiceError> {
        let mut faults: Vec<ConfigError> = Vec::new();
        for _ in 0..MOST_FAULTS {
            let fault = match self.check(form, written.to_string()).await {
                Ok(()) => break,
                Err(ServiceError::Invalid(fault)) => fault,
                Err(other) => return Err(other),
            };
            let table = fault.field.split(['.', '[']).next().unwrap_or_default();
            let is_foundation = FOUNDATIONS.contains(&table);
            let was_written = reset(&mut written, &fault.field).is_some();
            // A table, or a key that was not written, may be at fault because of an earlier reset.
            let inner = format!("{}.", fault.field);
            let has_lost_a_key = faults
                .iter()
                .any(|earlier| earlier.field.starts_with(&inner));
            if faults.is_empty() || (was_written && !has_lost_a_key) {
                faults.push(fault);
            }
            if is_foundation || !was_written {
                break;
            }
        }
        Ok(faults)
    }

    async fn check(&self, form: Form, json: String) -> Result<(), ServiceError> {
        let (access, reader) = (self.access().clone(), self.reader().clone());
        let check = move || async move {
            match form {
                Form::Run => {
                    let mut config = RunConfig::from_json(json.as_bytes())?;
                    config.engine.read_files(&access)?;
                    Lineup::gather(&Plan::new(config)?, &access, &reader, &|| true).await?;
                }
                Form::Match => {
                    let config: MatchConfig = parse_json(json.as_bytes())?;
                    config.check(&access, &reader).await?;
                }
            }
            Ok(())
        };
        let runtime = tokio::runtime::Handle::current();
        joined(tokio::task::spawn_blocking(move || runtime.block_on(check())).await)
    }
}

/// Takes a key out, or puts `hand` in the place of one player. It gives what was there.
fn reset(settings: &mut Value, field: &str) -> Option<Value> {
    let (key, rest) = field.split_once('[').unwrap_or((field, ""));
    let (path, name) = key.rsplit_once('.').unwrap_or(("", key));
    let mut table = settings;
    for part in path.split_terminator('.') {
        table = table.get_mut(part)?;
    }
    let index = rest.split(']').next()?.parse::<usize>();
    match index {
        Ok(index) if LISTS_OF_PLAYERS.contains(&key) => {
            let player = table.get_mut(name)?.get_mut(index)?;
            (*player != "hand").then(|| std::mem::replace(player, "hand".into()))
        }
        _ => table.as_object_mut()?.shift_remove(name),
    }
}
