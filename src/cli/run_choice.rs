//! `--run`, for the commands that read a data folder.

use std::{num::ParseIntError, path::Path, str::FromStr};

use anyhow::Context;

use crate::store::{Reader, RunId, query::RunRow};

#[derive(Clone, Copy, Debug)]
pub enum RunChoice {
    Latest,
    Id(RunId),
}

impl FromStr for RunChoice {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("latest") {
            return Ok(Self::Latest);
        }
        text.parse().map(|id| Self::Id(RunId(id)))
    }
}

impl RunChoice {
    /// The latest run of a data folder is the one that was tuned last. `data` is the reader's
    /// folder, for errors.
    pub async fn find(self, reader: &Reader, data: &Path) -> anyhow::Result<RunRow> {
        let folder = data.display();
        match self {
            Self::Id(id) => {
                let run = reader.run_row(id).await?;
                run.with_context(|| format!("there is no run {id} in {folder}"))
            }
            Self::Latest => {
                let run = reader.last_tuned_run().await?;
                run.with_context(|| format!("there are no runs in {folder}"))
            }
        }
    }
}
