//! What a player's `@margin.NAME=VALUE` settings change in its model.

use super::Agent;
use crate::eval::{Margins, Model, margins::MarginError};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarginChanges(Vec<(String, f64)>);

impl MarginChanges {
    pub(super) fn add(&mut self, name: &str, value: &str) -> Result<(), MarginError> {
        // Text that is no number gets the error that names the range.
        let value = value.parse().unwrap_or(f64::NAN);
        Margins::default().set(name, value)?;
        self.0.push((name.to_owned(), value));
        Ok(())
    }

    /// Only a model has margins.
    pub fn applied_to(&self, agent: Agent) -> Agent {
        let Some(model) = agent.model().filter(|_| !self.0.is_empty()) else {
            return agent;
        };
        self.applied_to_model(Model::clone(model)).into()
    }

    pub fn applied_to_model(&self, mut model: Model) -> Model {
        for (name, value) in &self.0 {
            let set = model.margins.set(name, *value);
            set.expect("each change was checked when it was added");
        }
        model
    }
}
