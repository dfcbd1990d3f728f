//! Plays one generation's tournament and rates it.

use std::collections::BTreeMap;

use super::{Evolution, limits::Totals, pairings::pairings, standings};
use crate::{
    arena::{GameRules, Player},
    contest::{Contest, OpeningSequence, Pairing, Pairings, Scoreboard},
    openings::OpeningRecords,
    run::{
        entry::Entry,
        session::{Halt, Recording},
    },
    store::{
        ContestKind, ContestRow, Generation, Individual, IndividualId, NewContest, NewIndividual,
        Role, StoreError, StoredPair,
    },
    worker::{Order, Urgency},
};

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
    /// The workers begin at once; the store hears of it while they play.
    pub(super) async fn begin_tournament(
        &mut self,
        members: Vec<NewIndividual>,
    ) -> Result<Tournament, Halt> {
        let search = self.schedule().search();
        let players = members.iter().map(|member| member.player(search));
        let order = self.order_tournament(players.collect(), &BTreeMap::new())?;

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
        let search = self.schedule().search();
        let players = self.members().map(|member| member.player(search));
        let order = self.order_tournament(players.collect(), &results)?;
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
        let players = self.members().chain(self.anchors());
        let ids: Vec<_> = players.map(|player| player.id).collect();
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
        let search = self.schedule().search();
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

    fn anchors(&self) -> impl Iterator<Item = &Individual> {
        let most = self.plan.tournament.hall_of_fame;
        let picked = self.checkpoint.hall.pick(most, &mut self.stream("anchors"));
        let champions = picked.into_iter().map(|id| &self.hall[&id]);
        std::iter::once(self.hand()).chain(champions)
    }

    /// Orders the pairs that have no result yet. The tournament is a function of the seed, the
    /// champions and the results of earlier generations.
    fn order_tournament(
        &self,
        mut players: Vec<Player>,
        results: &BTreeMap<u32, StoredPair>,
    ) -> Result<Order, Halt> {
        let (members, search) = (players.len() as u32, self.schedule().search());
        players.extend(self.anchors().map(|anchor| anchor.player(search)));
        let anchors = players.len() as u32 - members;
        let (format, random) = (self.schedule().tournament(), &mut self.stream("pairings"));
        let tallies = if self.plan.openings.adaptive {
            &self.tallies
        } else {
            &OpeningRecords::new()
        };
        let contest = Contest {
            rules: GameRules {
                max_plies: self.plan.tournament_max_plies(),
                ..self.rules.clone()
            },
            players,
            pairings: Pairings::Listed(pairings(&format, members, anchors, random)),
            openings: OpeningSequence::new(
                self.openings.tuning_series(self.generation.into(), tallies),
            ),
            seed: self.seed_of_games(self.generation),
            sprt: None,
        };
        let scoreboard = Scoreboard::without(&contest, results.keys().copied().collect());
        self.session.order(contest, scoreboard, Urgency::Awaited)
    }
}
