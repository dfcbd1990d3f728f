//! What a run has done and has yet to write down.

use super::EventKind;
use crate::store::{
    Contest, ContestId, Generation, Individual, LogKind, PlayedPair, RunId, RunState, StoreError,
    Write,
};

pub enum Entry {
    Pairs(Contest, Vec<PlayedPair>),
    /// A contest is complete, perhaps with a verdict.
    End(ContestId, Option<&'static str>),
    Rated(Generation),
    Crowned(Individual),
    DropMoves(u32),
    Log(LogKind, String),
    /// The run is complete, for this reason.
    Finished(String),
}

impl Entry {
    pub async fn write(&self, run: RunId, write: &mut Write) -> Result<(), StoreError> {
        match self {
            Self::Pairs(contest, pairs) => write.add_pairs(contest, pairs).await,
            Self::End(id, verdict) => write.end_contest(*id, RunState::Finished, *verdict).await,
            Self::Rated(generation) => write.add_generation(run, generation).await,
            Self::Crowned(champion) => write.crown(champion).await,
            Self::DropMoves(generation) => write.drop_moves(run, *generation).await,
            Self::Log(kind, line) => write.log(run, *kind, line).await,
            Self::Finished(why) => {
                write
                    .set_run_state(run, RunState::Finished, Some(why))
                    .await
            }
        }
    }

    /// Logs a saved entry, and returns the event that it makes.
    pub fn report(&self, run: RunId) -> EventKind {
        match self {
            Self::Log(LogKind::Fault | LogKind::Warning, line) => tracing::warn!(%run, "{line}"),
            Self::Log(_, line) => tracing::info!(%run, "{line}"),
            Self::Finished(why) => tracing::info!(%run, "finished: {why}"),
            Self::Rated(Generation { number, elo, .. }) => {
                tracing::debug!(%run, "generation {number}: mean Elo {}", elo.mean);
            }
            _ => {}
        }
        match self {
            Self::Rated(_) => EventKind::Generation,
            Self::Crowned(_) | Self::Log(LogKind::Proof, _) => EventKind::Champion,
            Self::Finished(_) => EventKind::State,
            _ => EventKind::Progress,
        }
    }
}
