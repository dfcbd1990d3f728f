//! Plays one generation's tournament and rates it.

use std::collections::BTreeMap;

use super::{Evolution, pairings::pairings, standings};
use crate::{
    arena::{GameRules, Player},
    contest::{Contest, Deck, Pairing, Pairings, Scoreboard},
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
            search: search.to_string(),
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
            .find(|it| it.kind == ContestKind::Tournament);
        let row = row.ok_or(StoreError::Unreadable("a tournament"))?.clone();
        let results = BTreeMap::from_iter(self.session.reader().stored_pairs(row.id).await?);
        let search = self.schedule().search();
        let players = self.members().map(|member| member.player(search));
        let order = self.order_tournament(players.collect(), &results)?;
        if results
            .keys()
            .any(|&index| index >= order.contest().pairs())
        {
            return Err(StoreError::Unreadable("a tournament").into());
        }
        Ok(self.tournament(row, order, results))
    }

    fn tournament(
        &self,
        row: ContestRow,
        order: Order,
        results: BTreeMap<u32, StoredPair>,
    ) -> Tournament {
        let ids = Vec::from_iter(self.members().chain(self.anchors()).map(|it| it.id));
        Tournament {
            recording: Recording::new(row, order, ids.clone()),
            ids,
            results,
        }
    }

    /// Waits for the missing pairs and tells the strategy the ratings. These are stored
    /// unless the generation `is_rated` already.
    pub(super) async fn finish_tournament(
        &mut self,
        tournament: Tournament,
        is_rated: bool,
    ) -> Result<(), Halt> {
        let Tournament {
            mut recording,
            ids,
            mut results,
        } = tournament;
        while !recording.order.is_settled() {
            let counted = self.session.counted(&mut recording).await?;
            results.extend(
                counted
                    .iter()
                    .map(|(index, result)| (*index, result.into())),
            );
            self.session.note(recording.entry(counted));
        }

        let (contest, row) = (recording.order.contest(), &recording.row);
        let with_pairing = |(index, result)| (contest.pairing(index), result);
        let results = Vec::from_iter(results.into_iter().map(with_pairing));
        let (members, hand) = (self.members().count(), self.hand().id);
        let hall = &mut self.checkpoint.hall;
        let (ratings, elo) = standings::rate(&ids, members, hand, &results, hall);
        let fitness: Vec<_> = ratings[..members].iter().map(|it| it.elo.elo).collect();
        self.checkpoint.strategy.tell(&fitness);
        let search = self.schedule().search();
        self.checkpoint
            .progress
            .add(2 * results.len() as u64, search);
        self.add_evidence(&results);
        if is_rated {
            return Ok(());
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
        let genome = &self.plan.genome;
        let genes = Vec::from_iter(self.members().filter_map(|it| genome.read(&it.brain)));
        let (centre, diversity) = standings::centre_and_diversity(&genes, &genome.scales);
        let mean_weights = genome.weights(&centre);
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
        Ok(())
    }

    /// An anchor is far from the members in every option at once, so its pairs are left out.
    fn add_evidence(&mut self, results: &[(Pairing, StoredPair)]) {
        let genome = &self.plan.genome;
        let Some(table) = genome.option_table() else {
            return;
        };
        let values = self.members().filter_map(|it| genome.read(&it.brain));
        let offsets = Vec::from_iter(values.map(|values| table.offsets(&values)));
        for (pairing, pair) in results {
            if let [Some(a), Some(b)] = [pairing.a, pairing.b].map(|it| offsets.get(it as usize)) {
                let half_points = standings::half_points(pair).iter().sum();
                self.checkpoint.evidence.add(a, b, half_points);
            }
        }
    }

    fn members(&self) -> impl Iterator<Item = &Individual> {
        self.individuals.iter().filter(|it| it.role == Role::Member)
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
        let tallies = match self.plan.openings.adaptive {
            true => &self.tallies,
            false => &OpeningRecords::new(),
        };
        let contest = Contest {
            rules: GameRules {
                max_plies: self.plan.tournament_max_plies(),
                ..self.rules.clone()
            },
            players,
            pairings: Pairings::Listed(pairings(&format, members, anchors, random)),
            openings: Deck::new(self.openings.tuning_series(self.generation.into(), tallies)),
            seed: self.seed_of_games(self.generation),
            sprt: None,
        };
        let scoreboard = Scoreboard::without(&contest, results.keys().copied().collect());
        self.session.order(contest, scoreboard, Urgency::Awaited)
    }
}
