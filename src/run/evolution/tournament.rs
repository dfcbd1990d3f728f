//! Plays one generation's tournament and rates it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Evolution, limits::Totals, pairings::pairings, standings};
use crate::{
    arena::{GameRules, Player, Search},
    contest::{Contest, OpeningSequence, Pairing, Pairings, Scoreboard},
    openings::OpeningRecords,
    run::{
        config::TournamentConfig,
        entry::Entry,
        session::{Halt, Recording},
    },
    store::{
        ContestKind, ContestRow, Generation, Individual, IndividualId, NewContest, NewIndividual,
        Role, StoreError, StoredPair,
    },
    worker::{Order, Urgency},
};

/// What the schedule and the hall of fame said of a tournament when its members were bred. This is
/// a stored format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    pub search: Search,
    format: TournamentConfig,
    /// `hand`, then champions.
    anchors: Vec<IndividualId>,
}

/// A tournament whose pairs are with the workers.
pub struct Tournament {
    recording: Recording,
    /// The members, then the anchors.
    ids: Vec<IndividualId>,
    /// The results so far, by the numbers of their pairs.
    results: BTreeMap<u32, StoredPair>,
    /// The run's totals when it was rated, if that was before the session began. Later ones would
    /// depend on whether the run has been interrupted since.
    rated_at: Option<Totals>,
}

impl Evolution<'_, '_> {
    pub(super) fn scheduled_terms(&self, generation: u32) -> Terms {
        let (most, hall) = (self.plan.tournament.hall_of_fame, &self.checkpoint.hall);
        let mut anchors = vec![self.hand().id];
        anchors.extend(hall.pick(most, &mut self.stream("anchors", generation)));
        Terms {
            search: self.schedule().search(),
            format: self.schedule().tournament(),
            anchors,
        }
    }

    /// Of the present generation.
    fn terms(&self) -> Terms {
        let stored = self.checkpoint.terms.clone();
        stored.unwrap_or_else(|| self.scheduled_terms(self.generation))
    }

    /// The workers have begun already; the store hears of it while they play.
    pub(super) async fn begin_tournament(
        &mut self,
        members: Vec<NewIndividual>,
        order: Order,
    ) -> Result<Tournament, Halt> {
        order.hurry();
        let search = self.terms().search;
        let (run, generation) = (self.session.run, self.generation);
        let checkpoint = self
            .checkpoint
            .to_json()
            .map_err(|error| Halt::Failed(format!("the strategy cannot be saved: {error}")))?;
        let contest = NewContest {
            run,
            generation,
            kind: ContestKind::Tournament,
            sides: None,
            search: self.plan.subject.search_in_words(search),
            config: None,
            planned_pairs: order.contest().pairs(),
        };
        let saved = self.session.save_with(async |write| {
            write.set_checkpoint(run, generation, checkpoint).await?;
            let members = write.add_individuals(run, generation, members).await?;
            Ok((members, write.add_contest(contest).await?))
        });
        let contest;
        (self.individuals, contest) = saved.await?;
        Ok(self.tournament(contest, order, BTreeMap::new()))
    }

    pub(super) async fn resume_tournament(&mut self) -> Result<Tournament, Halt> {
        let row = self
            .earlier
            .iter()
            .find(|row| row.kind == ContestKind::Tournament);
        let row = row.ok_or(StoreError::Unreadable("a tournament"))?.clone();
        let results: BTreeMap<_, _> = self
            .session
            .reader()
            .stored_pairs(row.id)
            .await?
            .into_iter()
            .collect();
        let terms = self.terms();
        let players = self.members().map(|member| member.player(terms.search));
        let contest = self.contest_of(self.generation, &terms, players.collect());
        let played = results.keys().copied().collect();
        let order = self.order_tournament(contest.await?, played, Urgency::Awaited)?;
        if results
            .keys()
            .any(|&index| index >= order.contest().pairs())
        {
            return Err(StoreError::Unreadable("a tournament").into());
        }
        let rated_at = self
            .session
            .reader()
            .totals_at(self.session.run, self.generation)
            .await?;
        Ok(Tournament {
            rated_at: rated_at.map(|(games, seconds)| Totals { games, seconds }),
            ..self.tournament(row, order, results)
        })
    }

    fn tournament(
        &self,
        row: ContestRow,
        order: Order,
        results: BTreeMap<u32, StoredPair>,
    ) -> Tournament {
        let ids = [self.member_ids(), self.terms().anchors].concat();
        Tournament {
            recording: Recording::new(row, order, ids.clone()),
            ids,
            results,
            rated_at: None,
        }
    }

    /// Waits for the missing pairs, or for as many as the run has time for. Returns whether there
    /// is any to rate.
    pub(super) async fn play(&mut self, tournament: &mut Tournament) -> Result<bool, Halt> {
        let Tournament {
            recording,
            results,
            rated_at,
            ..
        } = tournament;
        let end_of_tuning = self.deadline(1.0);
        while rated_at.is_none() && !recording.order.is_settled() {
            let deadline = if results.is_empty() {
                self.last_deadline()
            } else {
                end_of_tuning
            };
            let counted = self.session.counted(recording, deadline).await?;
            if counted.is_empty() {
                break;
            }
            results.extend(
                counted
                    .iter()
                    .map(|(index, result)| (*index, result.into())),
            );
            self.session.note(recording.entry(counted));
        }
        Ok(!results.is_empty())
    }

    /// Tells the strategy the ratings, and stores them unless that has been done. Returns the
    /// run's totals at that moment.
    pub(super) fn rate(&mut self, tournament: Tournament) -> Totals {
        let Tournament {
            recording,
            ids,
            results,
            rated_at,
        } = tournament;
        let (contest, row) = (recording.order.contest(), &recording.row);
        let with_pairing = |(index, result)| (contest.pairing(index), result);
        let results: Vec<_> = results.into_iter().map(with_pairing).collect();
        let (members, hand) = (self.members().count(), self.hand().id);
        let hall = &mut self.checkpoint.hall;
        let (ratings, elo) = standings::rate(&ids, members, hand, &results, hall);
        let fitness: Vec<_> = ratings[..members]
            .iter()
            .map(|rating| rating.elo.elo)
            .collect();
        self.checkpoint.strategy.tell(&fitness);
        let search = self.terms().search;
        self.checkpoint
            .progress
            .add(2 * results.len() as u64, search);
        self.add_evidence(&results);
        if let Some(totals) = rated_at {
            return totals;
        }

        for (pairing, pair) in &results {
            let opening = contest.openings.get(pairing.opening);
            if opening.in_book {
                self.tallies
                    .entry(opening.key)
                    .or_default()
                    .add(pair.outcomes);
            }
        }
        let subject = &self.plan.subject;
        let values: Vec<_> = self
            .members()
            .filter_map(|member| subject.values_of(&member.agent))
            .collect();
        let (centre, spread) = standings::centre_and_diversity(&values, &subject.genome().scales);
        let diversity = spread / subject.size_of(&centre);
        let mean_weights = subject
            .weights(&centre)
            .unwrap_or_else(|| crate::eval::Weights::zero(self.plan.features.clone()));
        self.session.note(Entry::End(row.id, None));
        self.session.note(Entry::Rated(Generation {
            number: self.generation,
            tournament: row.id,
            elo,
            diversity,
            mean_weights,
            ratings,
            openings: standings::by_opening(&contest.openings, &results),
        }));
        self.totals()
    }

    /// An anchor is far from the members in every option at once, so its pairs are left out.
    fn add_evidence(&mut self, results: &[(Pairing, StoredPair)]) {
        let subject = &self.plan.subject;
        let Some(table) = subject.parameters() else {
            return;
        };
        let values = self
            .members()
            .filter_map(|member| subject.values_of(&member.agent));
        let offsets: Vec<_> = values.map(|values| table.offsets(&values)).collect();
        for (pairing, pair) in results {
            if let [Some(a), Some(b)] =
                [pairing.a, pairing.b].map(|place| offsets.get(place as usize))
            {
                let half_points = standings::half_points(pair).iter().sum();
                self.checkpoint.evidence.add(a, b, half_points);
            }
        }
    }

    fn members(&self) -> impl Iterator<Item = &Individual> {
        self.individuals
            .iter()
            .filter(|individual| individual.role == Role::Member)
    }

    pub(super) fn member_ids(&self) -> Vec<IndividualId> {
        self.members().map(|member| member.id).collect()
    }

    /// The tournament of these members, which is a function of the seed, its terms and, with
    /// adaptive openings, the results of earlier generations.
    pub(super) async fn contest_of(
        &self,
        generation: u32,
        terms: &Terms,
        mut players: Vec<Player>,
    ) -> Result<Contest, StoreError> {
        let (members, anchors) = (players.len() as u32, terms.anchors.len() as u32);
        for &anchor in &terms.anchors {
            players.push(self.individual(Some(anchor)).await?.player(terms.search));
        }
        let random = &mut self.stream("pairings", generation);
        let tallies = if self.plan.openings.adaptive {
            &self.tallies
        } else {
            &OpeningRecords::new()
        };
        Ok(Contest {
            rules: GameRules {
                max_plies: self.plan.tournament_max_plies(),
                ..self.rules.clone()
            },
            players,
            pairings: Pairings::Listed(pairings(&terms.format, members, anchors, random)),
            openings: OpeningSequence::new(self.openings.tuning_series(generation.into(), tallies)),
            seed: self.seed_of_games(generation),
            sprt: None,
        })
    }

    /// Orders the pairs that have not been `played`.
    pub(super) fn order_tournament(
        &self,
        contest: Contest,
        played: BTreeSet<u32>,
        urgency: Urgency,
    ) -> Result<Order, Halt> {
        let scoreboard = Scoreboard::without(&contest, played);
        self.session.order(contest, scoreboard, urgency)
    }
}
