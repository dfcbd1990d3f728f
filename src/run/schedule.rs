//! How a run grows: its games for each step, its search and the size of its network.
//!
//! The module is pure. Everything here follows from the games that the run has played, and
//! nothing from a clock, so the seed still decides the run. A key that the user has set holds.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{
    config::{AutoKey, Plan, PlayerSource, TournamentConfig, TournamentFormat},
    subject::{Challenger, PROOF_NODES, Searches},
};
use crate::{
    arena::{Limit, Search},
    fit,
    stats::Sprt,
};

/// A run of exact searches goes a ply deeper each time that it stalls, between these depths.
const FIRST_DEPTH: usize = 2;
const MOST_DEPTH: usize = 3;
/// Each ply makes a game about this many times as dear.
const COST_OF_A_PLY: u64 = 8;

/// A run of selective searches begins with so many nodes a move. They grow as the square root of
/// its games, and have doubled after three times this many.
const FIRST_NODES: u64 = 50;
const GAMES_FOR_MORE_NODES: u64 = 20_000;
const MOST_NODES: u64 = 5000;
/// Its challenges have so many times the nodes, until they have as many as its proofs.
const TIMES_THE_NODES_IN_A_CHALLENGE: u64 = 3;

/// A step adds a quarter to the work that has been done.
const STEPS_IN_THE_WORK: u64 = 4;
/// A longer step would have games that no fit reads.
const MOST_GAMES_IN_A_STEP: u64 = 200_000;
/// From this much work on, a fit is given its whole step. Players are then one fit behind,
/// but many workers need not wait for it.
const WORK_FOR_WHOLE_STEP_FITS: u64 = 400_000;
/// Before that, a fit is given a tenth of the work so far.
const EARLY_FIT_PARTS: u64 = 10;
/// A generation is about a sixtieth of it, so that a run can end near its limit.
const GENERATIONS_IN_THE_WORK: u64 = 60;
const TOURNAMENT_PAIRS: RangeInclusive<u64> = 2..=64;

/// So many pairs of later tournaments keep a hundred workers busy while a run waits for its
/// slowest pair, but no more generations than these are bred early.
const PAIRS_AHEAD: u64 = 512;
const MOST_GENERATIONS_AHEAD: u64 = 3;
const LEAST_GENERATIONS_FOR_A_TRIAL: u32 = 2;

/// While a run is young, fits gain so fast that the strategy is always behind.
const GAMES_OF_A_YOUNG_RUN: u64 = 4000;

/// Before so many games and so much work, a run cannot show that it has stalled.
const GAMES_BEFORE_A_STALL: u64 = 25_000;
const WORK_BEFORE_A_STALL: u64 = 200_000;

/// A game at depth 1 searches about so many nodes for each move, in about as many microseconds.
const NODES_AT_DEPTH_1: u64 = 120;
/// The ladder measures the champions, so the population needs only a rough rating.
const ANCHOR_SHARE: f64 = 0.03;
const CHALLENGE_PAIRS: RangeInclusive<u64> = 16..=1000;
/// The two leads of a test that an even result passes half of the time.
const EVEN_TEST: [f64; 2] = [-10.0, 10.0];
const LADDER_PAIRS: RangeInclusive<u64> = 4..=1000;
/// A new champion meets the one before it, and the one of half the work ago.
const RUNGS_OF_A_CHAMPION: u64 = 2;
const MOST_PAIRS_FOR_AN_OLD_RUNG: u32 = 100;

/// What a run has played in its tournaments and challenges. This is a stored format.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub games: u64,
    /// The same, each counted by what its search costs: 1 at depth 1.
    pub work: u64,
    /// The work at which the next step begins.
    pub next_step: u64,
    /// How often the search has been deepened, and the work when that was last done.
    pub deepenings: usize,
    pub deepened_at: u64,
    /// The games that the network of the first start had learnt from. A run reads it from there.
    #[serde(skip)]
    pub experience: u64,
}

impl Progress {
    pub fn add(&mut self, games: u64, search: Search) {
        self.games += games;
        self.work += work(games, search);
    }

    pub fn is_step_over(&self) -> bool {
        self.work >= self.next_step
    }

    pub fn begin_step(&mut self, search: Search) {
        let longest = work(MOST_GAMES_IN_A_STEP, search);
        self.next_step = self.work + longest.min(self.work / STEPS_IN_THE_WORK);
    }

    /// The work at which the model of a fit that begins with this step arrives.
    pub fn end_of_fit(&self) -> u64 {
        if self.work < WORK_FOR_WHOLE_STEP_FITS {
            self.work + self.work / EARLY_FIT_PARTS
        } else {
            self.next_step
        }
    }

    pub fn deepen(&mut self) {
        self.deepenings += 1;
        self.deepened_at = self.work;
    }
}

/// Of so many games, in games at depth 1.
fn work(games: u64, search: Search) -> u64 {
    games
        .saturating_mul(nodes(search))
        .div_ceil(NODES_AT_DEPTH_1)
}

/// The pairs at `search` that make up so much work.
fn pairs_of(work: u64, search: Search, range: RangeInclusive<u64>) -> u32 {
    let pairs = work * NODES_AT_DEPTH_1 / (2 * nodes(search));
    pairs.clamp(*range.start(), *range.end()) as u32
}

/// About how many a move takes.
pub fn nodes(search: Search) -> u64 {
    match search.limit {
        Limit::Depth(depth) => NODES_AT_DEPTH_1 * COST_OF_A_PLY.pow(u32::from(depth) - 1),
        Limit::Nodes(nodes) => nodes,
        Limit::Level(level) => level.nodes(),
        Limit::Time(time) => time.as_micros() as u64,
        Limit::Clock(control) => control.first_move().as_micros() as u64,
    }
}

/// A run's settings at one point of its progress.
pub struct Schedule<'a> {
    pub plan: &'a Plan,
    pub progress: Progress,
}

impl Schedule<'_> {
    fn choose<T>(&self, key: AutoKey, scheduled: T, set: T) -> T {
        if self.plan.is_auto(key) {
            scheduled
        } else {
            set
        }
    }

    /// The pairs at `search` that make up one of so many `parts` of the work so far.
    fn pairs(&self, parts: u64, search: Search, range: RangeInclusive<u64>) -> u32 {
        pairs_of(self.progress.work / parts, search, range)
    }

    fn depth(&self) -> usize {
        (FIRST_DEPTH + self.progress.deepenings).min(MOST_DEPTH)
    }

    /// Of a selective search, in whole tens.
    fn nodes(&self) -> u64 {
        let games = GAMES_FOR_MORE_NODES + self.progress.games + self.progress.experience;
        let nodes = (FIRST_NODES.pow(2) * games / GAMES_FOR_MORE_NODES).isqrt();
        nodes.min(MOST_NODES) / 10 * 10
    }

    /// How the search grows, unless the user has set it.
    fn searches(&self) -> Option<Searches> {
        let is_auto = self.plan.is_auto(AutoKey::Search);
        is_auto.then(|| self.plan.subject.pacing().searches)
    }

    fn fits_a_network(&self) -> bool {
        self.plan
            .subject
            .learner()
            .is_some_and(|learner| learner.fits_a_network())
    }

    pub fn search(&self) -> Search {
        match self.searches() {
            Some(Searches::Exact) => Search::depth(self.depth() as u8, Search::STANDARD.quiescence),
            Some(Searches::Selective) => Search::selective(self.nodes()),
            None => self.plan.selection_search,
        }
    }

    pub fn can_deepen(&self) -> bool {
        self.searches() == Some(Searches::Exact) && self.depth() < MOST_DEPTH
    }

    /// Whether the present search has had enough games for a lack of gain to mean something.
    pub fn may_have_stalled(&self) -> bool {
        let Progress {
            games,
            work,
            deepened_at,
            experience,
            ..
        } = self.progress;
        games >= GAMES_BEFORE_A_STALL.max(experience)
            && work >= WORK_BEFORE_A_STALL.max(2 * deepened_at)
    }

    pub fn tournament(&self) -> TournamentConfig {
        let set = self.plan.tournament;
        let population = u64::from(self.plan.evolution.population);
        let part = GENERATIONS_IN_THE_WORK * population.div_ceil(2);
        let pairs = match set.format {
            TournamentFormat::Sampled | TournamentFormat::Twins => {
                self.pairs(part, self.search(), TOURNAMENT_PAIRS)
            }
            TournamentFormat::RoundRobin => set.pairs,
        };
        TournamentConfig {
            pairs: self.choose(AutoKey::TournamentPairs, pairs, set.pairs),
            anchor_share: self.choose(AutoKey::AnchorShare, ANCHOR_SHARE, set.anchor_share),
            ..set
        }
    }

    /// The older games were played by much weaker players, and a network has learnt from them.
    pub fn fit_games(&self) -> u32 {
        let most = self.choose(AutoKey::FitGames, fit::MOST_GAMES, self.plan.fit.games);
        let fifths = if self.fits_a_network() { 2 } else { 3 };
        (self.progress.games * fifths / 5).min(most.into()) as u32
    }

    /// Of a fit that was planned after so many `games`. A run that resumes begins it again later.
    pub fn lambda(&self, games: u64) -> f64 {
        if !self.fits_a_network() {
            return self.plan.fit.lambda;
        }
        let scheduled = fit::lambda_for(games + self.progress.experience);
        self.choose(AutoKey::Lambda, scheduled, self.plan.fit.lambda)
    }

    /// Of the network that is fitted next, which is never smaller than the one before it.
    pub fn units(&self, before: usize) -> usize {
        if !self.fits_a_network() {
            return 0;
        }
        let scheduled = fit::units_for(self.progress.games);
        self.choose(AutoKey::Units, scheduled, self.plan.network.units)
            .max(before)
    }

    fn is_young(&self) -> bool {
        self.plan.subject.learner().is_some() && self.progress.games < GAMES_OF_A_YOUNG_RUN
    }

    pub fn is_time_for_a_guess(&self) -> bool {
        self.progress.is_step_over() && !self.is_young()
    }

    /// Whether the population takes up each early fit as it is. Any start but `hand` may be
    /// better than those, so then games decide how far linear weights follow.
    pub fn is_led_by_fits(&self) -> bool {
        let takes_fits =
            self.plan.subject.learner().is_some() && self.plan.evolution.immigration > 0.0;
        self.fits_a_network() || takes_fits && self.plan.start.iter().all(PlayerSource::is_hand)
    }

    /// Generations that are bred ahead would follow early fits too slowly. A network's
    /// individuals play with the latest fit wherever the strategy stands.
    pub fn moves_to_fits(&self) -> bool {
        let would_lag = self.is_young() && self.generations_ahead() > 0;
        would_lag && self.is_led_by_fits() && !self.fits_a_network()
    }

    pub fn challenge_search(&self) -> Search {
        let mut scheduled = self.search();
        if self.searches() == Some(Searches::Selective) {
            let nodes = TIMES_THE_NODES_IN_A_CHALLENGE * self.nodes();
            scheduled = Search::selective(nodes.min(PROOF_NODES).max(self.nodes()));
        }
        self.choose(
            AutoKey::ChallengeSearch,
            scheduled,
            self.plan.challenge_search,
        )
    }

    pub fn challenge_pairs(&self) -> u32 {
        let parts = self.plan.subject.pacing().challenge_parts;
        // Challengers gain little on a start that has learnt much, and a short test would crown worse ones.
        let work = self.progress.work + self.progress.experience / 2;
        let scheduled = pairs_of(work / parts, self.challenge_search(), CHALLENGE_PAIRS);
        self.choose(
            AutoKey::ChallengePairs,
            scheduled,
            self.plan.challenge.pairs,
        )
    }

    pub fn sprt(&self, challenger: Challenger) -> Sprt {
        if challenger != self.plan.subject.pacing().favoured {
            return self.plan.sprt;
        }
        let even = Sprt::new(EVEN_TEST[0], EVEN_TEST[1]).expect("the bounds are in order");
        self.choose(AutoKey::Sprt, even, self.plan.sprt)
    }

    /// How many generations are bred before the present one has been rated.
    pub fn generations_ahead(&self) -> u32 {
        // Adaptive openings follow from the tournament before.
        if !self.plan.evolution.can_breed_ahead() || self.plan.openings.adaptive {
            return 0;
        }
        let wanted = (2 * PAIRS_AHEAD).div_ceil(self.games_of_a_tournament());
        wanted.min(MOST_GENERATIONS_AHEAD) as u32
    }

    /// A trial outlasts the tournaments that were with the workers when it began.
    pub fn generations_for_a_trial(&self) -> u32 {
        LEAST_GENERATIONS_FOR_A_TRIAL.max(self.generations_ahead() + 1)
    }

    pub fn work_of_a_tournament(&self) -> u64 {
        work(self.games_of_a_tournament(), self.search())
    }

    /// Without the few between anchors.
    pub fn games_of_a_tournament(&self) -> u64 {
        let (tournament, members) = (self.tournament(), u64::from(self.plan.evolution.population));
        let games_in_a_round = match tournament.format {
            TournamentFormat::Sampled | TournamentFormat::Twins => members,
            TournamentFormat::RoundRobin => members * members,
        };
        u64::from(tournament.pairs) * games_in_a_round
    }

    /// About the work of a last generation's challenges, its ladder and its final proof.
    pub fn work_of_the_ending(&self) -> u64 {
        let challenges = 1 + u64::from(self.plan.subject.learner().is_some());
        let challenge_pairs = challenges * u64::from(self.challenge_pairs());
        let yardsticks = self.plan.proof.yardsticks.len() as u64;
        let proof_pairs = yardsticks * u64::from(self.plan.proof.final_pairs)
            + RUNGS_OF_A_CHAMPION * u64::from(self.final_ladder_pairs());
        work(2 * challenge_pairs, self.challenge_search())
            + work(2 * proof_pairs, self.plan.proof_search)
    }

    /// Against each earlier champion that a new one is rated by.
    pub fn ladder_pairs(&self) -> u32 {
        let parts = self.plan.subject.pacing().ladder_parts;
        let scheduled = self.pairs(parts, self.plan.proof_search, LADDER_PAIRS);
        self.choose(AutoKey::ProofPairs, scheduled, self.plan.proof.pairs)
    }

    /// The same for the last champion.
    pub fn final_ladder_pairs(&self) -> u32 {
        2 * self.ladder_pairs()
    }

    /// A run whose ladder has had the same games throughout needs none.
    pub fn pairs_for_an_old_rung(&self) -> u32 {
        self.choose(
            AutoKey::ProofPairs,
            self.ladder_pairs().min(MOST_PAIRS_FOR_AN_OLD_RUNG),
            0,
        )
    }

    pub fn proof_pairs(&self) -> u32 {
        let set = self.plan.proof.pairs;
        self.choose(AutoKey::ProofPairs, self.ladder_pairs().min(set), set)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::RunConfig;

    fn plan(toml: &str) -> Plan {
        Plan::new(RunConfig::from_toml(toml).unwrap()).unwrap()
    }

    /// Tournament pairs, challenge pairs, ladder pairs, games of a fit, units and search.
    fn after(plan: &Plan, games: u64, deepenings: usize) -> (u32, u32, u32, u32, usize, Search) {
        let progress = Progress {
            games,
            work: games,
            deepenings,
            ..Progress::default()
        };
        let schedule = Schedule { plan, progress };
        (
            schedule.tournament().pairs,
            schedule.challenge_pairs(),
            schedule.ladder_pairs(),
            schedule.fit_games(),
            schedule.units(0),
            schedule.search(),
        )
    }

    #[test]
    fn a_longer_run_has_more_games_for_each_step_and_a_larger_network() {
        let (plan, nodes) = (plan("features = 'network'"), Search::selective);
        assert_eq!(after(&plan, 1000, 0), (2, 16, 4, 400, 16, nodes(50)));
        assert_eq!(
            after(&plan, 96_000, 0),
            (25, 177, 63, 38_400, 32, nodes(120))
        );
        assert_eq!(
            after(&plan, 5_000_000, 1),
            (64, 1000, 1000, 500_000, 128, nodes(790))
        );
    }

    #[test]
    fn a_start_that_has_learnt_much_is_challenged_at_length_from_the_first() {
        let plan = &plan("features = 'network'");
        let progress = Progress {
            experience: 540_000,
            ..Progress::default()
        };
        assert_eq!(Schedule { plan, progress }.challenge_pairs(), 360);
    }

    #[test]
    fn only_a_young_linear_run_from_hand_moves_to_its_fits() {
        let moves = |toml: &str, games| {
            let plan = &plan(toml);
            let progress = Progress {
                games,
                ..Progress::default()
            };
            Schedule { plan, progress }.moves_to_fits()
        };
        assert!(moves("", 3999) && moves("features = 'rich'", 0));
        assert!(!moves("", 4000));
        for toml in [
            "start = ['champion']",
            "start = ['hand', 'champion']",
            "features = 'network'",
            "evolution.immigration = 0",
            "fit.every = 0",
            "openings = { adaptive = true, build = 20 }",
        ] {
            assert!(!moves(toml, 0), "{toml}");
        }
    }

    #[test]
    fn small_generations_are_bred_further_ahead_where_the_strategy_allows() {
        let ahead = |toml: &str| {
            let (plan, progress) = (&plan(toml), Progress::default());
            Schedule { plan, progress }.generations_ahead()
        };
        assert_eq!(ahead(""), 3);
        assert_eq!(ahead("tournament.pairs = 16"), 1);
        assert_eq!(ahead("evolution.strategy = 'cma_es'"), 0);
        assert_eq!(ahead("evolution.parents = 2"), 0);
        assert_eq!(ahead("openings = {build = 10, adaptive = true}"), 0);
    }

    #[test]
    fn keys_that_are_set_hold_even_at_their_defaults() {
        let plan = plan(
            "features = 'network'\nsearch.depth = 2\nnetwork.units = 32\ntournament.pairs = 2\n\
             challenge.pairs = 200\nproof.pairs = 50\nfit.games = 5000",
        );
        assert_eq!(
            after(&plan, 5_000_000, 2),
            (2, 200, 50, 5000, 32, Search::STANDARD)
        );
    }

    #[test]
    fn a_key_that_is_changed_in_a_downloaded_run_file_holds() {
        let downloaded = toml::to_string(&*plan("")).unwrap();
        assert_eq!(after(&plan(&downloaded), 5_000_000, 0).1, 1000);
        let edited = downloaded.replace("pairs = 200", "pairs = 30");
        assert_eq!(after(&plan(&edited), 5_000_000, 0).1, 30);
    }
}
