//! Which inputs of a network matter, and what each piece adds in a position.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    eval::Model,
    hive::{Board, Bug, InputGroup},
};

/// A network, and the effects of its inputs over positions from its run's newest games.
#[derive(Serialize, ToSchema)]
pub struct NetworkDetail {
    /// The SHA-256 of its bytes.
    id: String,
    units: usize,
    /// The games that it has learnt from.
    games: u64,
    /// The root mean square of its output, in Elo. Null if there are no positions.
    effect: Option<f64>,
    /// The largest effect first. Empty if there are no positions.
    inputs: Vec<InputEffect>,
}

/// How much the score changes without some inputs: a root mean square, in Elo. Inputs work
/// together, so effects do not add up.
#[derive(Serialize, ToSchema)]
struct InputEffect {
    group: &'static str,
    meaning: &'static str,
    /// Null for the inputs that describe a player as a whole.
    bug: Option<&'static str>,
    effect: f64,
}

impl NetworkDetail {
    pub fn of(model: &Model, positions: &[Board]) -> Option<Self> {
        let network = model.network.as_ref()?;
        let mut squares = BTreeMap::<(InputGroup, Option<Bug>), f64>::new();
        let mut output_squares = 0.0;
        for explanation in positions.iter().filter_map(|board| model.explain(board)) {
            let output = explanation.output();
            output_squares += output * output;
            let inputs = explanation.inputs.iter().flatten();
            let mut kinds: Vec<_> = inputs.map(|(_, input)| input.kind()).collect();
            kinds.sort_unstable();
            kinds.dedup();
            for kind in kinds {
                let without = explanation.output_without(|_, input| input.kind() == kind);
                *squares.entry(kind).or_default() += (output - without).powi(2);
            }
        }
        let root_mean = |squares: f64| (squares / positions.len() as f64).sqrt();
        let effects = squares
            .into_iter()
            .map(|((group, bug), squares)| InputEffect {
                group: group.name(),
                meaning: group.meaning(),
                bug: bug.map(Bug::name),
                effect: root_mean(squares),
            });
        let mut inputs: Vec<_> = effects.into_iter().collect();
        inputs.sort_by(|one, other| other.effect.total_cmp(&one.effect));
        Some(Self {
            id: network.id().to_string(),
            units: network.units(),
            games: network.games(),
            effect: (!positions.is_empty()).then(|| root_mean(output_squares)),
            inputs,
        })
    }
}

/// A network's part in the score of one position, from White's side and in Elo.
#[derive(Serialize, ToSchema)]
pub struct NetworkTerms {
    /// With the terms, this makes the score.
    output: f64,
    /// Largest first. They do not add up to the output.
    pieces: Vec<PieceEffect>,
}

/// What the output would lose without the inputs that describe one piece in play.
#[derive(Serialize, ToSchema)]
struct PieceEffect {
    piece: String,
    score: f64,
}

impl NetworkTerms {
    pub fn of(model: &Model, board: &Board) -> Option<Self> {
        let explanation = model.explain(board)?;
        let output = explanation.output();
        let in_play = board
            .game_type()
            .pieces()
            .filter(|&piece| board.in_play(piece));
        let mut pieces: Vec<_> = in_play
            .map(|piece| PieceEffect {
                piece: piece.to_string(),
                score: output - explanation.output_without(|of, _| of == Some(piece)),
            })
            .collect();
        pieces.sort_by(|one, other| other.score.abs().total_cmp(&one.score.abs()));
        Some(Self { output, pieces })
    }
}
