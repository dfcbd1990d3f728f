//! Plays one generation's tournament and rates it.

use std::sync::Arc;

use super::{
    Evolution,
    pairings::{Pairing, pairings},
    standings,
};
use crate::{
    arena::{Pair, Player},
    openings::{Opening, Tallies},
    run::{entry::Entry, session::Halt},
    store::{
        Contest, ContestKind, Generation, Individual, NewContest, NewIndividual, PlayedPair, Role,
        StoreError, StoredPair,
    },
    worker::Order,
};

/// A tournament whose pairs are with the workers.
pub struct Tournament {
    contest: Contest,
    fixtures: Arc<Fixtures>,
    /// For each pairing, its result once there is one.
    results: Vec<Option<StoredPair>>,
}

/// A function of the seed, the champions and the results of earlier generations.
struct Fixtures {
    anchors: Vec<Individual>,
    pairings: Vec<Pairing>,
    openings: Vec<Opening>,
}

impl Evolution<'_, '_> {
    /// The workers begin at once; the store hears of it while they play.
    pub(super) async fn begin_tournament(
        &mut self,
        members: Vec<NewIndividual>,
    ) -> Result<Tournament, Halt> {
        let fixtures = self.fixtures(members.len());
        let results = vec![None; fixtures.pairings.len()];
        let players = members.iter().map(|member| member.player.clone());
        self.submit(players.collect(), &fixtures, &results)?;

        let (run, generation) = (self.session.run, self.generation);
        let checkpoint = serde_json::to_string(&self.checkpoint)
            .map_err(|error| Halt::Failed(format!("the strategy cannot be saved: {error}")))?;
        let contest = NewContest {
            run,
            generation,
            kind: ContestKind::Tournament,
            sides: None,
            search: self.schedule().search(),
            config: None,
            planned_pairs: results.len() as u32,
        };
        let saved = self.session.save_with(async |write| {
            write.set_checkpoint(run, generation, checkpoint).await?;
            let members = write.add_individuals(run, generation, members).await?;
            Ok((members, write.add_contest(contest).await?))
        });
        let contest;
        (self.individuals, contest) = saved.await?;
        Ok(Tournament {
            contest,
            fixtures,
            results,
        })
    }

    pub(super) async fn resume_tournament(&mut self) -> Result<Tournament, Halt> {
        let damaged = || StoreError::Unreadable("a tournament");
        let contest = (self.earlier.iter()).find(|it| it.kind == ContestKind::Tournament);
        let contest = contest.ok_or_else(damaged)?.clone();
        let players: Vec<_> = self.members().map(|it| it.player.clone()).collect();
        let fixtures = self.fixtures(players.len());
        let mut results = vec![None; fixtures.pairings.len()];
        for (index, pair) in self.session.reader().stored_pairs(contest.id).await? {
            *results.get_mut(index as usize).ok_or_else(damaged)? = Some(pair);
        }
        self.submit(players, &fixtures, &results)?;
        Ok(Tournament {
            contest,
            fixtures,
            results,
        })
    }

    /// Waits for the missing pairs and tells the strategy the ratings. These are stored
    /// unless the generation `is_rated` already.
    pub(super) async fn finish_tournament(
        &mut self,
        tournament: Tournament,
        is_rated: bool,
    ) -> Result<(), Halt> {
        let Tournament {
            contest,
            fixtures,
            mut results,
        } = tournament;
        let ids: Vec<_> = (self.members().chain(&fixtures.anchors).map(|it| it.id)).collect();
        let mut missing = results.iter().filter(|it| it.is_none()).count();
        while missing > 0 {
            let mut played = Vec::new();
            for (index, result) in self.session.results().await? {
                let Pairing { a, b, opening } = fixtures.pairings[index as usize];
                results[index as usize] = Some(StoredPair::from(&result));
                let sides = [ids[a as usize], ids[b as usize]];
                let opening = &fixtures.openings[opening as usize];
                played.push(PlayedPair::new(index, sides, opening, result));
            }
            missing -= played.len();
            self.session.note(Entry::Pairs(contest.clone(), played));
        }

        let pairings = fixtures.pairings.iter().copied();
        let results: Vec<_> = pairings.zip(results.into_iter().flatten()).collect();
        let (members, hand) = (ids.len() - fixtures.anchors.len(), self.hand().id);
        let hall = &mut self.checkpoint.hall;
        let (ratings, elo) = standings::rate(&ids, members, hand, &results, hall);
        let fitness: Vec<_> = ratings[..members].iter().map(|it| it.elo.elo).collect();
        self.checkpoint.strategy.tell(&fitness);
        let search = self.schedule().search();
        self.checkpoint
            .progress
            .add(2 * results.len() as u64, search);
        if is_rated {
            return Ok(());
        }

        for (pairing, pair) in &results {
            let opening = &fixtures.openings[pairing.opening as usize];
            if opening.in_book {
                self.tallies
                    .entry(opening.key)
                    .or_default()
                    .add(pair.outcomes);
            }
        }
        let genome = &self.plan.genome;
        let genes = Vec::from_iter(self.members().filter_map(|it| genome.read(&it.player)));
        let (centre, diversity) = standings::centre_and_diversity(&genes, &genome.scales);
        let mean_weights = genome.weights(&centre);
        self.session.note(Entry::End(contest.id, None));
        self.session.note(Entry::Rated(Generation {
            number: self.generation,
            tournament: contest.id,
            elo,
            diversity,
            mean_weights,
            ratings,
            openings: standings::by_opening(&fixtures.openings, &results),
        }));
        Ok(())
    }

    fn members(&self) -> impl Iterator<Item = &Individual> {
        self.individuals.iter().filter(|it| it.role == Role::Member)
    }

    fn fixtures(&self, members: usize) -> Arc<Fixtures> {
        let anchors = self.anchors();
        let (rules, random) = (&self.schedule().tournament(), &mut self.stream("pairings"));
        let pairings = pairings(rules, members as u32, anchors.len() as u32, random);
        let none = Tallies::new();
        let tallies = if self.plan.openings.adaptive {
            &self.tallies
        } else {
            &none
        };
        let series = self.openings.tuning_series(self.generation.into(), tallies);
        let needed = pairings.last().map_or(0, |last| last.opening as usize + 1);
        Arc::new(Fixtures {
            anchors,
            pairings,
            openings: series.take(needed).collect(),
        })
    }

    fn anchors(&self) -> Vec<Individual> {
        let most = self.plan.tournament.hall_of_fame;
        let picked = self.checkpoint.hall.pick(most, &mut self.stream("anchors"));
        let champions = picked.iter().map(|id| &self.hall[id]);
        std::iter::once(self.hand())
            .chain(champions)
            .cloned()
            .collect()
    }

    /// Orders the pairs that have no result yet.
    fn submit(
        &self,
        members: Vec<Player>,
        fixtures: &Arc<Fixtures>,
        results: &[Option<StoredPair>],
    ) -> Result<(), Halt> {
        let mut players = members;
        players.extend(fixtures.anchors.iter().map(|it| it.player.clone()));
        let mut template = self.pair(&players[0], &players[0], self.schedule().search());
        template.max_plies = template.max_plies.min(self.plan.tournament.max_plies);
        let fixtures = fixtures.clone();
        let unplayed = (0..).zip(results).filter(|(_, result)| result.is_none());
        let order = Order {
            indexes: unplayed.map(|(index, _)| index).collect(),
            portable: template.is_pure(),
            sequential: false,
            pair: Arc::new(move |index| {
                let Pairing { a, b, opening } = fixtures.pairings[index as usize];
                Pair {
                    opening: fixtures.openings[opening as usize].moves.clone(),
                    a: players[a as usize].clone(),
                    b: players[b as usize].clone(),
                    ..template
                }
            }),
        };
        self.session.submit(ContestKind::Tournament, order)
    }
}
