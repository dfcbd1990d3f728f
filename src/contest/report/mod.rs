//! A match's result. The command line and the API give the same one.

mod text;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Entrant, Format, MatchSettings, Results, Tally};
use crate::arena::TimeUsed;
use crate::stats::{self, Encounter, Pentanomial, Sprt, Verdict};

#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = MatchReport)]
pub struct Report {
    pub format: Format,
    pub game_type: String,
    /// The search settings that applied, in words.
    pub search: String,
    pub max_plies: u32,
    pub seed: u64,
    pub book: Option<String>,
    /// As `SCORE,MOVES`.
    pub adjudication: Option<String>,
    /// False until the last pair has been played or the test has a verdict.
    pub complete: bool,
    pub games: u64,
    /// In the order in which they were named.
    pub entrants: Vec<Entrant>,
    /// The player whose Elo is 0 in `players`.
    pub anchor: String,
    /// Best first.
    pub players: Vec<Standing>,
    /// One for each two players that meet.
    pub matches: Vec<Duel>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = MatchStanding)]
pub struct Standing {
    pub name: String,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    pub games: u64,
    #[serde(flatten)]
    pub results: Results,
    /// Games that it lost by each fault.
    pub forfeits: BTreeMap<String, u64>,
    /// Null unless it has played in timed games.
    pub time: Option<MoveTime>,
}

/// How long a player has taken for its moves.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct MoveTime {
    pub moves: u64,
    pub mean_seconds: f64,
    pub longest_seconds: f64,
}

/// Both are null unless a side plays on time.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct MoveTimes {
    pub a: Option<MoveTime>,
    pub b: Option<MoveTime>,
}

impl MoveTime {
    fn of(used: TimeUsed) -> Option<Self> {
        (used.moves > 0).then(|| Self {
            moves: used.moves,
            mean_seconds: used.total.as_secs_f64() / used.moves as f64,
            longest_seconds: used.longest.as_secs_f64(),
        })
    }
}

/// The games between two players, from the side of `a`.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Duel {
    pub a: String,
    pub b: String,
    pub games: u64,
    #[serde(flatten)]
    pub results: Results,
    /// Pairs in which `a` scored 0, ½, 1, 1½ and 2 points.
    pub pentanomial: [u64; 5],
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    /// The likelihood that `a` is the stronger.
    pub los: f64,
    pub as_white: Results,
    pub as_black: Results,
    pub endings: BTreeMap<String, u64>,
    pub mean_plies: f64,
    pub forfeits: Forfeits,
    pub time: MoveTimes,
    /// Pairs whose two games had the same moves.
    pub identical_pairs: u64,
    pub sprt: Option<SprtState>,
}

/// Games that each side lost by each fault.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Forfeits {
    pub a: BTreeMap<String, u64>,
    pub b: BTreeMap<String, u64>,
}

/// Where a sequential test stands. It ends when `llr` reaches `lower` or `upper`.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct SprtState {
    /// The leads that H0 and H1 stand for.
    pub lo: f64,
    pub hi: f64,
    /// Whether those are in normalised Elo.
    pub normalized: bool,
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    /// `H0`, `H1` or null.
    #[schema(value_type = Option<String>)]
    pub verdict: Option<Verdict>,
}

impl SprtState {
    pub fn new(test: Sprt, pairs: &Pentanomial) -> Self {
        let ((lower, upper), (lo, hi)) = (test.bounds(), test.hypotheses());
        Self {
            lo,
            hi,
            normalized: test.is_normalized(),
            llr: test.llr(pairs),
            lower,
            upper,
            verdict: test.verdict(pairs),
        }
    }
}

impl Report {
    /// There is one tally for each of the settings' meetings.
    pub fn new(settings: &MatchSettings, entrants: &[Entrant], tallies: &[Tally]) -> Self {
        let meetings: Vec<_> = settings.meetings().into_iter().zip(tallies).collect();
        let name = |place: u32| entrants[place as usize].name.clone();
        let duel = |&([a, b], tally): &([u32; 2], &Tally)| {
            Duel::new([name(a), name(b)], tally, settings.sprt)
        };
        let matches: Vec<_> = meetings.iter().map(duel).collect();
        let games = matches.iter().map(|duel| duel.games).sum();
        let has_verdict = |duel: &Duel| {
            duel.sprt
                .as_ref()
                .is_some_and(|test| test.verdict.is_some())
        };
        let anchor = anchor(settings.format, entrants);
        Self {
            format: settings.format,
            game_type: settings.game_type.to_string(),
            search: settings.search.clone(),
            max_plies: settings.max_plies,
            seed: settings.seed,
            book: settings.book.clone(),
            adjudication: settings.adjudication.map(String::from),
            complete: games >= 2 * settings.total_pairs() || matches.iter().any(has_verdict),
            games,
            entrants: entrants.to_vec(),
            anchor: entrants[anchor].name.clone(),
            players: standings(entrants, &meetings, anchor),
            warnings: matches.iter().filter_map(Duel::warning).collect(),
            matches,
        }
    }

    /// What `match --json` prints. Two players' figures stand at the top, in place of a table.
    pub fn to_json(&self) -> Value {
        let mut whole = json!(self);
        let (Format::Duel, Some(keys)) = (self.format, whole.as_object_mut()) else {
            return whole;
        };
        let mut duel = json!(self.matches[0]);
        keys.retain(|key, _| !["anchor", "players", "matches"].contains(&key.as_str()));
        for (key, value) in keys {
            duel[key] = value.take();
        }
        duel
    }
}

impl Duel {
    fn new([a, b]: [String; 2], tally: &Tally, sprt: Option<Sprt>) -> Self {
        let (results, estimate) = (tally.overall(), tally.pairs.elo());
        let [of_a, of_b] = tally.forfeits.clone();
        let [time_of_a, time_of_b] = tally.time_used.map(MoveTime::of);
        Self {
            a,
            b,
            games: results.games(),
            results,
            pentanomial: tally.pairs.0,
            elo: estimate.elo,
            elo_low: estimate.low,
            elo_high: estimate.high,
            los: tally.pairs.superiority(),
            as_white: tally.by_color[0],
            as_black: tally.by_color[1],
            endings: tally.endings.clone(),
            mean_plies: tally.plies as f64 / results.games().max(1) as f64,
            forfeits: Forfeits { a: of_a, b: of_b },
            time: MoveTimes {
                a: time_of_a,
                b: time_of_b,
            },
            identical_pairs: tally.identical_pairs,
            sprt: sprt.map(|test| SprtState::new(test, &tally.pairs)),
        }
    }

    fn warning(&self) -> Option<String> {
        let Self { a, b, games, .. } = self;
        (*games > 0 && 2 * self.identical_pairs == *games).then(|| {
            format!(
                "both games of every pair between {a} and {b} were the same game, so the two \
                 are probably identical; check that each has really read its weights or config"
            )
        })
    }
}

/// In a gauntlet it is the player that meets all the others. Otherwise it is `hand` if that
/// plays, as everywhere else, or the first.
fn anchor(format: Format, entrants: &[Entrant]) -> usize {
    let is_hand = |entrant: &Entrant| entrant.name.eq_ignore_ascii_case("hand");
    match format {
        Format::Gauntlet => 0,
        Format::Duel | Format::RoundRobin => entrants.iter().position(is_hand).unwrap_or(0),
    }
}

fn standings(
    entrants: &[Entrant],
    meetings: &[([u32; 2], &Tally)],
    anchor: usize,
) -> Vec<Standing> {
    let encounter = |&([a, b], tally): &([u32; 2], &Tally)| Encounter {
        a: a as usize,
        b: b as usize,
        pairs: tally.pairs,
    };
    let encounters: Vec<_> = meetings.iter().map(encounter).collect();
    let ratings = stats::ratings(entrants.len(), &encounters, Some(anchor));
    let unplayed = |(entrant, rating): (&Entrant, stats::Estimate)| Standing {
        name: entrant.name.clone(),
        elo: rating.elo,
        elo_low: rating.low,
        elo_high: rating.high,
        games: 0,
        results: Results::default(),
        forfeits: BTreeMap::new(),
        time: None,
    };
    let mut standings: Vec<_> = entrants.iter().zip(ratings).map(unplayed).collect();
    let mut times = vec![TimeUsed::default(); entrants.len()];
    for &(places, tally) in meetings {
        let results = [tally.overall(), tally.overall().flipped()];
        for side in 0..2 {
            let standing = &mut standings[places[side] as usize];
            standing.results = [standing.results, results[side]].into_iter().sum();
            let time = &mut times[places[side] as usize];
            time.add(tally.time_used[side]);
            standing.time = MoveTime::of(*time);
            standing.games = standing.results.games();
            for (fault, count) in &tally.forfeits[side] {
                *standing.forfeits.entry(fault.clone()).or_default() += count;
            }
        }
    }
    standings.sort_by(|a, b| b.elo.total_cmp(&a.elo));
    standings
}
