//! What another doubling of a run's CPU time is likely to give, from what the last ones gave. Pure.
//!
//! Each doubling is taken to gain some share of what the one before it did, give or take luck.
//! Every pair of a gain and a share is weighed by how well it explains the measured gains. The
//! forecast is the mixture of what they foretell, so it is wide where the games were few.

use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Trend;
use crate::stats::{ELO_PER_LOGIT, Estimate, Z_95};

/// A forecast reads so many doublings. Older ones say little about the next.
pub const DOUBLINGS: usize = 3;

/// The gains of the last doubling that are tried: so many, each a factor above the one before.
const LEAST_GAIN: f64 = 2.0;
const GAIN_FACTOR: f64 = 1.3;
const GAINS: i32 = 24;
/// Their weights before any game are this power of them. A run of which little is known is a
/// young one, and those gain much.
const LEANING_TO_LARGE_GAINS: f64 = 0.25;
/// The shares that are tried, each with its weight before any game.
const SHARES: [(f64, f64); 5] = [(0.3, 1.0), (0.5, 2.0), (0.7, 4.0), (0.85, 3.0), (1.0, 2.0)];
/// The standard deviation of a doubling's luck has a part in Elo and one in proportion to its gain.
const LUCK_IN_ELO: f64 = 10.0;
const LUCK_OF_A_GAIN: f64 = 0.3;
/// Misses follow Student's distribution with so many degrees of freedom. Its tails are long,
/// since a run may leap, as it does when it searches deeper.
const FREEDOM: f64 = 9.0;

/// Halfway between no gain and the 30 Elo below which a run has stalled.
const TELLING_GAIN: f64 = 15.0;
/// Every bound lies within this, and is found by so many halvings.
const WIDEST_BOUND: f64 = 2048.0;
const HALVINGS: u32 = 14;

/// Whether a run has more to gain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = RunVerdict)]
pub enum Verdict {
    /// Its trend is surely improving.
    Improving,
    /// Its trend is not sure, and another doubling more likely than not gives 15 Elo.
    ProbablyImproving,
    /// Its trend is not sure, and another doubling more likely gives less.
    ProbablyFlat,
    /// Its trend is surely flat.
    Flat,
}

#[derive(Clone, Copy)]
pub struct Prospect {
    pub verdict: Verdict,
    /// The median, in an interval that holds the gain 19 times in 20.
    pub next_doubling: Estimate,
}

/// One explanation of the gains so far, and the normal distribution of the next under it.
struct Explanation {
    weight: f64,
    mean: f64,
    deviation: f64,
}

impl Verdict {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Improving => "still improving",
            Self::ProbablyImproving => "probably more to gain",
            Self::ProbablyFlat => "probably little more to gain",
            Self::Flat => "no longer improving",
        }
    }
}

impl Prospect {
    /// `gains` are those of the last doublings, the newest first. There is no prospect without one.
    pub(in crate::store) fn new(trend: Trend, gains: &[Option<Estimate>]) -> Option<Self> {
        if gains.iter().all(Option::is_none) {
            return None;
        }
        let explanations = explanations(gains);
        let [low, elo, high] = [0.025, 0.5, 0.975].map(|share| quantile(&explanations, share));
        Some(Self {
            verdict: match trend {
                Trend::Improving => Verdict::Improving,
                Trend::Flat => Verdict::Flat,
                Trend::Early if elo >= TELLING_GAIN => Verdict::ProbablyImproving,
                Trend::Early => Verdict::ProbablyFlat,
            },
            next_doubling: Estimate { elo, low, high },
        })
    }
}

/// The earlier and the later champion of each doubling, from those who reigned now, at half of the
/// time, at a quarter and so on. A reign's defences are one measurement, so of the doublings that
/// lie within it only the newest has them.
pub(in crate::store) fn ends_of_doublings<T: Copy + PartialEq>(
    champions: &[T],
) -> Vec<Option<[T; 2]>> {
    let mut doublings = Vec::new();
    for pair in champions.windows(2) {
        let ends = Some([pair[1], pair[0]]);
        doublings.push(ends.filter(|_| !doublings.contains(&ends)));
    }
    doublings
}

/// The gain of a reign that has beaten off challengers in so many games. A challenger may have
/// been stronger by as much as those games cannot show.
pub(in crate::store) fn gain_of_a_defence(games: u64) -> Option<Estimate> {
    (games > 0).then(|| estimate(0.0, 2.0 * ELO_PER_LOGIT / (games as f64).sqrt()))
}

/// The gain of champions that no ladder has rated, from the leads by which they won their
/// challenges. Luck that helps a challenger also chooses it, so anything from none of their sum
/// to all of it may be real.
pub(in crate::store) fn gain_of_wins(leads: &[Estimate]) -> Option<Estimate> {
    let half = leads.iter().map(|lead| lead.elo).sum::<f64>() / 2.0;
    let variance: f64 = leads.iter().map(|&lead| deviation(lead).powi(2)).sum();
    (!leads.is_empty()).then(|| estimate(half, variance.sqrt().hypot(half / Z_95)))
}

fn estimate(elo: f64, deviation: f64) -> Estimate {
    Estimate {
        elo,
        low: elo - Z_95 * deviation,
        high: elo + Z_95 * deviation,
    }
}

fn deviation(estimate: Estimate) -> f64 {
    (estimate.high - estimate.low) / (2.0 * Z_95)
}

fn luck(gain: f64) -> f64 {
    LUCK_IN_ELO.hypot(LUCK_OF_A_GAIN * gain)
}

/// Their weights add up to 1.
fn explanations(gains: &[Option<Estimate>]) -> Vec<Explanation> {
    let mut explanations = Vec::new();
    for step in 0..GAINS {
        let last = LEAST_GAIN * GAIN_FACTOR.powi(step);
        for (share, prior) in SHARES {
            let mut weight = prior * last.powf(LEANING_TO_LARGE_GAINS);
            for (measured, age) in gains.iter().zip(0..) {
                let Some(measured) = measured else { continue };
                let expected = last / share.powi(age);
                let spread = luck(expected).hypot(deviation(*measured));
                let miss = (measured.elo - expected) / spread;
                weight *= (1.0 + miss * miss / FREEDOM).powf(-(FREEDOM + 1.0) / 2.0) / spread;
            }
            explanations.push(Explanation {
                weight,
                mean: last * share,
                deviation: luck(last * share),
            });
        }
    }
    let total: f64 = explanations.iter().map(|each| each.weight).sum();
    for explanation in &mut explanations {
        explanation.weight /= total;
    }
    explanations
}

/// The gain that the next doubling stays below with the likelihood `share`.
fn quantile(explanations: &[Explanation], share: f64) -> f64 {
    let (mut low, mut high) = (-WIDEST_BOUND, WIDEST_BOUND);
    for _ in 0..HALVINGS {
        let gain = low.midpoint(high);
        let below = |each: &Explanation| {
            each.weight * libm::erfc((each.mean - gain) / each.deviation / SQRT_2) / 2.0
        };
        if explanations.iter().map(below).sum::<f64>() < share {
            low = gain;
        } else {
            high = gain;
        }
    }
    low.midpoint(high)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{
        seed,
        stats::{Ladder, Pentanomial, Rung, score_of},
    };

    const RUNS: u64 = 200;
    /// A run crowns about so many champions in a doubling.
    const CHAMPIONS: usize = 3;
    const NEWEST: usize = CHAMPIONS * DOUBLINGS;

    /// Elo after so many doublings. Only the second has the form that the forecast assumes.
    type Curve = fn(f64) -> f64;
    const CURVES: [(&str, Curve); 6] = [
        ("steady", |time| 65.0 * time),
        ("halving", |time| -600.0 * 0.5_f64.powf(time)),
        ("slowing", |time| 250.0 * (1.0 + time).ln()),
        ("ending", |time| 250.0 * (time / 2.0).tanh()),
        ("young", |time| 900.0 * (1.0 + time).ln()),
        ("level", |_| 0.0),
    ];

    /// The forecast from a ladder as a run plays it, and what the next doubling then gains. Each
    /// champion is up to 10 Elo off the curve.
    fn simulate(curve: Curve, last_pairs: f64, seed: u64) -> (Prospect, f64) {
        let random = &mut seed::stream(seed, "test", [0, 0]);
        let time = |champion: usize| champion as f64 / CHAMPIONS as f64;
        let truth: Vec<f64> = (0..=NEWEST + CHAMPIONS)
            .map(|champion| curve(time(champion)) + random.random_range(-10.0..10.0))
            .collect();
        let mut rungs = Vec::new();
        for champion in 1..=NEWEST {
            let count = last_pairs * 0.5_f64.powf(time(NEWEST - champion));
            for opponent in [champion - 1, champion.saturating_sub(CHAMPIONS)] {
                let score = score_of(truth[champion] - truth[opponent]);
                let mut pairs = Pentanomial::default();
                for _ in 0..count.max(4.0) as u32 {
                    let wins = [(); 2].map(|()| u8::from(random.random_bool(score)));
                    pairs.add(2 * (wins[0] + wins[1]));
                }
                rungs.push(Rung {
                    champion,
                    opponent,
                    is_yardstick: false,
                    pairs,
                });
            }
        }
        let ladder = Ladder::new(&rungs);
        let gain = |age: usize| {
            let later = NEWEST - age * CHAMPIONS;
            ladder.leads_over(later - CHAMPIONS).remove(&later)
        };
        let gains: Vec<_> = (0..DOUBLINGS).map(gain).collect();
        let prospect = Prospect::new(Trend::of_gain(gains[0].unwrap()), &gains);
        (prospect.unwrap(), truth[NEWEST + CHAMPIONS] - truth[NEWEST])
    }

    #[test]
    fn the_interval_holds_the_next_gain_of_runs_of_many_shapes_and_narrows_with_games() {
        for (name, curve) in CURVES {
            let widths = [40.0, 400.0].map(|pairs| {
                let (mut covered, mut width, mut hopeful) = (0, 0.0, 0);
                for seed in 0..RUNS {
                    let (prospect, gain) = simulate(curve, pairs, seed);
                    let Estimate { low, high, .. } = prospect.next_doubling;
                    covered += u64::from((low..=high).contains(&gain));
                    width += (high - low) / RUNS as f64;
                    let hopes = [Verdict::Improving, Verdict::ProbablyImproving];
                    hopeful += u64::from(hopes.contains(&prospect.verdict));
                }
                println!(
                    "{name}, {pairs} pairs: {covered} of {RUNS} covered, {width:.0} Elo wide, \
                     {hopeful} hopeful"
                );
                assert!(10 * covered >= 9 * RUNS, "{name}: {covered}");
                match name {
                    "steady" | "young" => assert!(10 * hopeful >= 8 * RUNS, "{name}: {hopeful}"),
                    "level" if pairs > 100.0 => assert!(10 * hopeful <= RUNS, "{hopeful}"),
                    _ => {}
                }
                width
            });
            assert!(widths[1] < widths[0], "{name}: {widths:?}");
        }
    }

    #[test]
    fn a_long_defence_leaves_little_to_gain_and_a_short_one_leaves_it_open() {
        let after = |games| Prospect::new(Trend::Early, &[gain_of_a_defence(games)]);
        assert!(after(0).is_none());
        assert!(after(30).unwrap().next_doubling.high > 80.0);
        let long = after(4000).unwrap();
        assert!(long.verdict == Verdict::ProbablyFlat && long.next_doubling.high < 40.0);
    }

    #[test]
    fn a_reign_that_spans_several_doublings_is_measured_once() {
        assert_eq!(
            ends_of_doublings(&[9, 4, 4, 4]),
            [Some([4, 9]), Some([4, 4]), None]
        );
        assert_eq!(ends_of_doublings(&[4; 4]), [Some([4, 4]), None, None]);
    }

    #[test]
    fn winning_challenges_may_have_gained_nothing_or_all_that_they_showed() {
        let gain = gain_of_wins(&[estimate(40.0, 5.0), estimate(60.0, 5.0)]).unwrap();
        assert!(
            gain.low < 0.0 && (100.0..110.0).contains(&gain.high),
            "{gain}"
        );
    }
}
