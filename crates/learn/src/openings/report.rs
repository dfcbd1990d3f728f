//! What each stage of a book's pipeline kept, and why the rest went.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

const SAMPLES: usize = 4;

/// How a book came to be, stage by stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = BookReport)]
pub struct Report {
    #[serde(default)]
    pub stages: Vec<Stage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = BookStage)]
pub struct Stage {
    pub name: String,
    pub description: String,
    pub kept: u64,
    /// Game strings of a few openings that the stage kept.
    pub samples: Vec<String>,
    pub dropped: Vec<Dropped>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = BookDropped)]
pub struct Dropped {
    pub reason: String,
    pub count: u64,
    /// Game strings of a few openings that went for this reason.
    pub samples: Vec<String>,
}

/// No opening came through. It holds the reason.
#[derive(Debug, thiserror::Error)]
#[error("no opening is left: {0}")]
pub struct EmptyBook(String);

impl Report {
    /// The first stage of a built book ends its description with the seed.
    pub fn was_built_from(&self, seed: u64) -> bool {
        let first = self.stages.first();
        first.is_some_and(|stage| stage.description.ends_with(&format!(", seed {seed}")))
    }
}

impl Stage {
    /// A stage that has seen nothing yet. `reasons` are in the order of their checks.
    pub(super) fn new(name: &str, description: &str, reasons: &[impl AsRef<str>]) -> Stage {
        let dropped = reasons.iter().map(|reason| Dropped {
            reason: reason.as_ref().to_owned(),
            count: 0,
            samples: Vec::new(),
        });
        Stage {
            name: name.to_owned(),
            description: description.to_owned(),
            kept: 0,
            samples: Vec::new(),
            dropped: dropped.collect(),
        }
    }

    /// Counts one opening, as kept or under the index of its `fault`, and says
    /// whether it was kept.
    pub(super) fn admit(&mut self, fault: Option<usize>, opening: &impl fmt::Display) -> bool {
        let (count, samples) = match fault.map(|reason| &mut self.dropped[reason]) {
            Some(dropped) => (&mut dropped.count, &mut dropped.samples),
            None => (&mut self.kept, &mut self.samples),
        };
        *count += 1;
        if samples.len() < SAMPLES {
            samples.push(opening.to_string());
        }
        fault.is_none()
    }
}

impl Report {
    /// Appends finished stages, unless one of them kept nothing.
    pub(super) fn extend(
        &mut self,
        stages: impl IntoIterator<Item = Stage>,
    ) -> Result<(), EmptyBook> {
        for mut stage in stages {
            stage.dropped.retain(|dropped| dropped.count > 0);
            if stage.kept == 0 {
                return Err(EmptyBook(match stage.dropped.last() {
                    Some(Dropped { reason, count, .. }) => {
                        let name = &stage.name;
                        format!("the {name} stage dropped the last {count} ({reason})")
                    }
                    None => format!("there were none to begin with ({})", stage.description),
                }));
            }
            self.stages.push(stage);
        }
        Ok(())
    }
}
