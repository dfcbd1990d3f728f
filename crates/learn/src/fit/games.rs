//! The games that a fit learns from, and the scale of their search scores.

use crate::hive::{Board, Color, Move, Outcome};
use crate::search::SearchScore;
use crate::stats::{ELO_PER_LOGIT, score_of};

/// Only the last so many positions of a game count, so that a long shuffle weighs no more.
const MOST_POSITIONS: usize = 200;
/// The most games that the scale is found from.
const GAMES_FOR_SCALE: usize = 4000;

#[derive(Clone)]
pub struct TrainingGame {
    pub moves: Vec<Move>,
    pub opening_plies: u32,
    /// The plies after the opening that are not learnt from, in rising order.
    pub left_out: Vec<u32>,
    /// One for each move, or none at all.
    pub scores: Vec<SearchScore>,
    /// Whether White's scores are known to be in Elo, as a network's are, and Black's.
    pub in_elo: [bool; 2],
    /// None if the game was cut off at a ply limit.
    pub outcome: Option<Outcome>,
}

impl TrainingGame {
    /// A game from elsewhere, which has no search scores.
    pub fn of_record(board: &Board, outcome: Outcome) -> Self {
        Self {
            moves: board.moves().collect(),
            opening_plies: 0,
            left_out: Vec::new(),
            scores: Vec::new(),
            in_elo: [false; 2],
            outcome: Some(outcome),
        }
    }

    /// Leaves the result, with a game that was cut off as a draw. Linear weights are fitted
    /// to this and not to their own scores. Their searches overrate a quick attack, and fits to those scores keep a
    /// population attacking: about 90 Elo weaker, in the `mzinga` set.
    pub fn forget_scores(&mut self) {
        self.scores = Vec::new();
        self.outcome.get_or_insert(Outcome::Draw);
    }

    /// Whether a network's searches scored the moves of both sides.
    pub fn has_scores_in_elo(&self) -> bool {
        self.in_elo == [true; 2] && !self.scores.is_empty()
    }

    /// The plies whose positions are learnt from, unless they are left out.
    pub(super) fn plies(&self) -> std::ops::Range<usize> {
        let earliest = self.moves.len().saturating_sub(MOST_POSITIONS);
        earliest.max(self.opening_plies.max(1) as usize)..self.moves.len()
    }

    /// Whether a user has filtered this position out.
    pub fn leaves_out(&self, ply: usize) -> bool {
        self.left_out.binary_search(&(ply as u32)).is_ok()
    }

    /// How many of its positions are learnt from.
    pub(super) fn positions(&self) -> usize {
        self.plies().filter(|&ply| !self.leaves_out(ply)).count()
    }

    /// White's points. A game that was cut off counts as a draw.
    pub fn result(&self) -> f64 {
        let winner = self.outcome.and_then(Outcome::winner);
        winner.map_or(0.5, |winner| f64::from(winner == Color::White))
    }

    /// What the search found at `ply`, from White's side.
    pub fn score(&self, ply: usize) -> Option<f64> {
        let for_mover = self.scores.get(ply)?.value()?;
        Some(if ply.is_multiple_of(2) {
            for_mover
        } else {
            -for_mover
        })
    }

    /// The same in Elo.
    pub(super) fn elo(&self, ply: usize, elo_per_unit: Option<f64>) -> Option<f64> {
        let unit = if self.in_elo[ply % 2] {
            Some(1.0)
        } else {
            elo_per_unit
        };
        Some(self.score(ply)? * unit?)
    }
}

pub fn positions(games: &[TrainingGame]) -> usize {
    games.iter().map(TrainingGame::positions).sum()
}

/// Whether most of the games have search scores.
pub fn have_scores(games: &[TrainingGame]) -> bool {
    2 * games.iter().filter(|game| !game.scores.is_empty()).count() > games.len()
}

/// The Elo that one unit of the other scores stands for: a regression of the results on
/// the scores. None if they have no scores, or the scores say nothing of the results.
pub(super) fn elo_per_unit(games: &[TrainingGame]) -> Option<f64> {
    let mut points = Vec::new();
    for game in games
        .iter()
        .step_by(games.len().div_ceil(GAMES_FOR_SCALE).max(1))
    {
        let scores = game
            .plies()
            .filter(|ply| !game.in_elo[ply % 2])
            .filter_map(|ply| game.score(ply));
        points.extend(
            scores
                .filter(|score| score.is_finite())
                .map(|score| (score, game.result())),
        );
    }
    scale_of(&points)
}

/// The same for scores, each with the points that its side took.
pub(super) fn scale_of(points: &[(f64, f64)]) -> Option<f64> {
    let size = points.iter().map(|(score, _)| score.abs()).sum::<f64>() / points.len() as f64;
    // Newton's steps from 0 never overshoot, since the curvature only falls further out.
    let mut scale = 0.0;
    for _ in 0..12 {
        // A weak prior keeps the scale finite where the scores foretell every result.
        let (mut slope, mut curvature) = (-10.0 * scale, 10.0);
        for &(score, result) in points {
            let score = score / size;
            let expected = score_of(scale * score * ELO_PER_LOGIT);
            slope += (result - expected) * score;
            curvature += expected * (1.0 - expected) * score * score;
        }
        scale += slope / curvature;
    }
    Some(scale * ELO_PER_LOGIT / size).filter(|value| value.is_normal() && *value > 0.0)
}
