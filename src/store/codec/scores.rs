//! A game's search scores in about seven bits each. This is a stored format.
//!
//! A score is rounded to a *level*, and stored as the step from its player's last level. Each
//! player has units of its own, so each has a *knee*: a power of two, which three quarters of its
//! scores reach. Levels are evenly spaced below the knee, and above it 16 make a doubling. So
//! rounding moves a score by at most a 32nd of its size and the knee together.

use super::bits::{BitReader, BitWriter, width_of_small};
use crate::{hive::MAX_PLIES, search::SearchScore};

/// A level is the exponent of an `f64` and the first four bits of its fraction.
const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - 1 - 4;
/// Above the level of the largest `f32`, with the smallest knee.
const MOST_LEVEL: u32 = 1 << 12;

/// A knee is stored as the exponent of an `f32`.
const KNEE_BITS: u32 = 8;
const KNEE_SHIFT: u32 = f32::MANTISSA_DIGITS - 1;
/// The orders of the code that a player's steps may have.
const ORDERS: u32 = 8;
const ORDER_OF_PLIES: u32 = 6;
const ORDER_OF_OPENING: u32 = 3;

/// In place of a step, this says that the number of one of [`SPECIAL_SCORES`] follows.
const SPECIAL: u32 = 0;
const SPECIAL_SCORES: [SearchScore; 3] = [
    SearchScore::NONE,
    SearchScore(f32::INFINITY.to_bits()),
    SearchScore(f32::NEG_INFINITY.to_bits()),
];

/// The plies, those at the start that have no score, and then each player's scores.
pub fn write(scores: &[SearchScore], bits: &mut BitWriter) {
    let opening = scores.iter().take_while(|score| score.value().is_none());
    let opening = opening.count();
    bits.put_small(scores.len() as u32, ORDER_OF_PLIES);
    bits.put_small(opening as u32, ORDER_OF_OPENING);
    for first in opening..scores.len().min(opening + 2) {
        let own: Vec<SearchScore> = scores[first..].iter().copied().step_by(2).collect();
        write_player(&own, bits);
    }
}

pub fn read(bits: &mut BitReader) -> Option<Vec<SearchScore>> {
    let plies = bits.take_small(ORDER_OF_PLIES);
    let plies = plies.filter(|&plies| plies <= MAX_PLIES)? as usize;
    let opening = bits.take_small(ORDER_OF_OPENING)? as usize;
    let mut scores = vec![SearchScore::NONE; plies];
    for first in opening..plies.min(opening + 2) {
        read_player(scores[first..].iter_mut().step_by(2), bits)?;
    }
    Some(scores)
}

fn write_player(scores: &[SearchScore], bits: &mut BitWriter) {
    let exponent = exponent_of_knee(scores);
    let (knee, mut last) = (knee(exponent), 0);
    let code = |&score| {
        finite(score).map_or(SPECIAL, |score| {
            let level = level_of(score, knee);
            code_of_step(level - std::mem::replace(&mut last, level))
        })
    };
    let codes: Vec<u32> = scores.iter().map(code).collect();
    let width = |order: u32| -> u32 { codes.iter().map(|&code| width_of_small(code, order)).sum() };
    let order = (0..ORDERS).min_by_key(|&order| width(order)).unwrap_or(0);

    bits.put(exponent, KNEE_BITS);
    bits.put_below(order, ORDERS);
    for (code, score) in codes.into_iter().zip(scores) {
        bits.put_small(code, order);
        if code == SPECIAL {
            let number = SPECIAL_SCORES.iter().position(|special| special == score);
            bits.put_below(number.unwrap_or(0) as u32, SPECIAL_SCORES.len() as u32);
        }
    }
}

fn read_player<'a>(
    scores: impl Iterator<Item = &'a mut SearchScore>,
    bits: &mut BitReader,
) -> Option<()> {
    let (knee, order) = (knee(bits.take(KNEE_BITS)?), bits.take_below(ORDERS)?);
    let mut level = 0;
    for score in scores {
        *score = match bits.take_small(order)? {
            SPECIAL => SPECIAL_SCORES[bits.take_below(SPECIAL_SCORES.len() as u32)? as usize],
            code => {
                level += step_of_code(code);
                score_of(level, knee)?
            }
        };
    }
    Some(())
}

fn finite(score: SearchScore) -> Option<f64> {
    score.value().filter(|score| score.is_finite())
}

fn exponent_of_knee(scores: &[SearchScore]) -> u32 {
    let mut exponents: Vec<u32> = scores
        .iter()
        .filter_map(|&score| finite(score).filter(|&score| score != 0.0))
        .map(|score| (score.abs() as f32).to_bits() >> KNEE_SHIFT)
        .collect();
    exponents.sort_unstable();
    exponents.get(exponents.len() / 4).copied().unwrap_or(0)
}

fn knee(exponent: u32) -> f64 {
    f32::from_bits(exponent.max(1) << KNEE_SHIFT).into()
}

fn level_of(score: f64, knee: f64) -> i32 {
    let above_one = (score.abs() / knee + 1.0).to_bits() - 1.0_f64.to_bits();
    let size = ((above_one + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS) as i32;
    if score < 0.0 { -size } else { size }
}

fn score_of(level: i32, knee: f64) -> Option<SearchScore> {
    let size = Some(level.unsigned_abs()).filter(|&size| size <= MOST_LEVEL)?;
    let size = f64::from_bits(1.0_f64.to_bits() + (u64::from(size) << DROPPED_BITS)) - 1.0;
    Some(SearchScore::new((size * knee).copysign(level.into())))
}

/// The steps 0, 1, -1, 2, -2 and so on have the codes from 1 on.
fn code_of_step(step: i32) -> u32 {
    2 * step.unsigned_abs() + u32::from(step <= 0)
}

fn step_of_code(code: u32) -> i32 {
    let size = (code / 2) as i32;
    if code.is_multiple_of(2) { size } else { -size }
}
