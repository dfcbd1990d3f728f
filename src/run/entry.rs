//! What a run or a match has done and has yet to write down.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use super::EventKind;
use crate::contest::Tally;
use crate::eval::Network;
use crate::store::{
    ContestId, ContestRow, Generation, Individual, JobId, LogKind, PlayedPair, RunId, RunState,
    StoreError, Write,
};

pub enum Entry {
    Pairs(ContestRow, Vec<PlayedPair>),
    /// A contest is complete, perhaps with a verdict.
    End(ContestId, Option<&'static str>),
    Rated(Generation),
    Crowned(Individual),
    /// A fit has made a network, which the checkpoint will name.
    Network(Arc<Network>),
    /// A fit has taken so much CPU time.
    Cpu(Duration),
    /// The run has nothing more to give, or gains again.
    Advice(Option<String>),
    DropMoves(u32),
    Log(LogKind, String),
    /// The run is complete, for this reason.
    Finished(String),
    /// The counts of some of a match's meetings, by their places.
    Tallies(ContestId, BTreeMap<u32, Tally>),
    MatchFinished(ContestId),
}

impl Entry {
    /// Takes in a later entry of the same kind and contest, which saves statements, or else
    /// gives it back.
    pub fn absorb(&mut self, later: Self) -> Option<Self> {
        match (self, later) {
            (Self::Pairs(ours, pairs), Self::Pairs(theirs, more)) if ours.id == theirs.id => {
                pairs.extend(more);
            }
            (Self::Tallies(ours, tallies), Self::Tallies(theirs, newer)) if *ours == theirs => {
                tallies.extend(newer);
            }
            (_, later) => return Some(later),
        }
        None
    }

    pub async fn write(&self, run: RunId, write: &mut Write) -> Result<(), StoreError> {
        match self {
            Self::Pairs(contest, pairs) => write.add_pairs(contest, pairs).await,
            Self::End(id, verdict) => write.end_contest(*id, *verdict).await,
            Self::Tallies(id, tallies) => write.set_tallies(*id, tallies).await,
            Self::MatchFinished(id) => {
                write
                    .set_state(JobId::Match(*id), RunState::Finished, None)
                    .await
            }
            Self::Rated(generation) => write.add_generation(run, generation).await,
            Self::Crowned(champion) => write.crown(champion).await,
            Self::Network(network) => write.add_network(run, network).await,
            Self::Cpu(time) => write.add_cpu(run, time.as_secs_f64()).await,
            Self::Advice(advice) => write.set_advice(run, advice.as_deref()).await,
            Self::DropMoves(generation) => write.drop_moves(run, *generation).await,
            Self::Log(kind, line) => write.log(run, *kind, line).await,
            Self::Finished(why) => {
                write
                    .set_state(run.into(), RunState::Finished, Some(why))
                    .await
            }
        }
    }

    /// Logs a saved entry, and returns the event that it makes.
    pub fn report(&self, run: RunId) -> EventKind {
        match self {
            Self::Log(LogKind::Fault | LogKind::Warning, line) => tracing::warn!(%run, "{line}"),
            Self::Log(_, line) | Self::Advice(Some(line)) => tracing::info!(%run, "{line}"),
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
