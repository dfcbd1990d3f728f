//! A network's output in Elo, and how much of it rests on some of its inputs.
//!
//! A network's inputs do not add up as terms do. So the effect of some inputs is defined as
//! what the output would lose without them, all else being equal.

use super::{Model, Network};
use crate::hive::{Board, Color, Input, Piece};

/// A network looking at one position.
pub struct Explanation<'a> {
    network: &'a Network,
    turn: Color,
    start_share: f64,
    /// White's and Black's, each with the piece that it describes.
    pub inputs: [Vec<(Option<Piece>, Input)>; 2],
}

impl Model {
    /// As [`super::Weights::score`], with the network's output.
    pub fn score(&self, board: &Board) -> f64 {
        let output = self
            .explain(board)
            .map_or(0.0, |explanation| explanation.output());
        self.weights.score(board) + output
    }

    /// None without a network, before the first move, and once a queen is surrounded.
    pub fn explain(&self, board: &Board) -> Option<Explanation<'_>> {
        let network = self.network.as_deref()?;
        if board.ply() == 0 || board.surrounded().is_some() {
            return None;
        }
        let mut inputs = board.inputs_by_piece();
        for inputs in &mut inputs {
            inputs.retain(|(_, input)| input.index() < network.inputs());
        }
        Some(Explanation {
            network,
            turn: board.turn(),
            start_share: board.start_share(),
            inputs,
        })
    }
}

impl Explanation<'_> {
    /// From White's side.
    pub fn output(&self) -> f64 {
        self.output_without(|_, _| false)
    }

    /// The output, from White's side, if the inputs that `is_left_out` names were off.
    pub fn output_without(&self, is_left_out: impl Fn(Option<Piece>, Input) -> bool) -> f64 {
        let [mover, opponent] = [self.turn, self.turn.other()].map(|color| {
            let all = self.inputs[color.index()].iter();
            let kept = all.filter(|&&(piece, input)| !is_left_out(piece, input));
            kept.map(|&(_, input)| input).collect::<Vec<_>>()
        });
        let activations = self.network.activations([&mover, &opponent]);
        let terms = activations.iter().zip(self.network.outputs());
        let terms = terms.map(|(&on, weight)| f64::from(on) * weight.blend(self.start_share));
        let for_mover = terms.sum::<f64>() / f64::from(Network::ONE);
        match self.turn {
            Color::White => for_mover,
            Color::Black => -for_mover,
        }
    }
}
