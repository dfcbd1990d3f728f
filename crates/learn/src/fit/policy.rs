//! Fits a policy to the moves that searches chose.

use rayon::prelude::*;

use super::descent::Moments;
use super::parameters::{SLOPE_UNIT, nearest};
use super::{FitError, TrainingGame};
use crate::eval::Policy;
use crate::hive::{Board, GameType, MoveFacts, cpu};

/// A policy has few weights and goes on from the last one, so more games would add little.
pub const MOST_GAMES: usize = 4000;
const GAMES_FOR_A_STEP: usize = 16;
/// With fewer steps than this, each is smaller, so that a few games move a policy only a little.
const STEPS_FOR_FULL_RATE: usize = 100;
/// The largest step, in natural logarithms.
const RATE: f32 = 0.02;
/// The slope that the prior gives a weight of 1.
const PRIOR: f32 = 2e-5;
const MOST_WEIGHT: f32 = 20.0;

/// How firmly the chances of a position's moves are held to a sum of 1. A search can then
/// judge a move without looking at the others.
const NORMALISING: f32 = 0.1;
/// This share of each choice is spread over all the moves. Searches skip what the policy doubts,
/// so without it each policy would be surer than the last.
const SMOOTHING: f32 = 0.03;

/// `games` must have legal moves.
pub fn fit(
    start: &Policy,
    games: &[&TrainingGame],
    game_type: GameType,
    stop: &(dyn Fn() -> bool + Sync),
) -> Result<Policy, FitError> {
    let one = Policy::ONE as f32;
    let known = start.weights().iter();
    let mut weights: Vec<_> = known.map(|&weight| f32::from(weight) / one).collect();
    let mut moments = Moments::new(weights.len());
    let batches = games.chunks(GAMES_FOR_A_STEP);
    let steps = batches.len();
    let rate = RATE * (steps as f32 / STEPS_FOR_FULL_RATE as f32).min(1.0).sqrt();
    for (step, batch) in batches.enumerate() {
        if stop() {
            return Err(FitError::Stopped);
        }
        let none = || vec![0_i32; weights.len()];
        let parts = batch.par_iter().fold(none, |mut slopes, game| {
            cpu::fastest(
                #[inline(always)]
                || add_slopes(game, game_type, &weights, &mut slopes),
            );
            slopes
        });
        let totals = parts.reduce_with(|mut totals, slopes| {
            for (total, slope) in totals.iter_mut().zip(slopes) {
                *total = total.wrapping_add(slope);
            }
            totals
        });
        let positions: usize = batch.iter().map(|game| game.plies().len()).sum();
        let pace = 1.0 - step as f32 / steps as f32;
        let unit = 1.0 / (SLOPE_UNIT * positions as f32);
        moments.step(
            &mut weights,
            &mut totals.unwrap_or_default(),
            pace * rate,
            unit,
            PRIOR,
            MOST_WEIGHT,
        );
    }
    let weights = weights.iter().map(|weight| (weight * one).round() as i16);
    Ok(Policy::new(weights.collect()).expect("there is a weight for each fact"))
}

/// Adds the slopes of the cross-entropy of each move that a search chose in a game still open.
#[inline(always)]
fn add_slopes(game: &TrainingGame, game_type: GameType, weights: &[f32], slopes: &mut [i32]) {
    let mut board = Board::new(game_type);
    let (mut facts, mut ends, mut chances) = (Vec::new(), Vec::new(), Vec::new());
    for (ply, &chosen) in game.moves.iter().enumerate() {
        if game.plies().contains(&ply) && game.score(ply).is_some_and(f64::is_finite) {
            let (moves, describer) = (board.legal_moves(), MoveFacts::new(&board));
            facts.clear();
            ends.clear();
            chances.clear();
            for &mv in &moves {
                let first = facts.len();
                if let Some(piece) = mv.piece() {
                    describer.of_start(piece, |fact| facts.push(fact));
                }
                describer.of_end(mv, |fact| facts.push(fact));
                let sum: f32 = facts[first..].iter().map(|&fact| weights[fact]).sum();
                chances.push(libm::expf(sum.clamp(-40.0, 40.0)));
                ends.push(facts.len());
            }
            let total: f32 = chances.iter().sum();
            let excess = (NORMALISING * libm::logf(total)).clamp(-0.5, 0.5);
            let mut first = 0;
            for ((&mv, &end), chance) in moves.iter().zip(&ends).zip(&chances) {
                let target = SMOOTHING / moves.len() as f32
                    + (1.0 - SMOOTHING) * f32::from(u8::from(mv == chosen));
                let slope = nearest(((1.0 + excess) * chance / total - target) * SLOPE_UNIT);
                for &fact in &facts[first..end] {
                    slopes[fact] = slopes[fact].wrapping_add(slope);
                }
                first = end;
            }
        }
        board.play_unchecked(chosen);
    }
}
