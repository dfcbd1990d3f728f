//! The positions of one game as numbers, each with the target that it is fitted to.

use super::TrainingGame;
use crate::eval::Meter;
use crate::hive::{Board, Color, GameType, Input};
use crate::stats::score_of;

/// One position. Everything is from White's side.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    /// 1 with every piece in hand, and −1 with every piece in play.
    pub phase: f32,
    /// Only a lead of more than 127 ant moves is too large for a byte.
    pub values: &'a [i8],
    /// 1 if White is to move, and −1 if Black is.
    pub sign: f32,
    /// Of the player to move and of the opponent. A linear model has none.
    pub inputs: [&'a [Input]; 2],
    /// The points that White can expect.
    pub target: f32,
}

/// How games become samples.
pub struct Sampler {
    pub meter: Meter,
    pub game_type: GameType,
    pub with_inputs: bool,
    pub elo_per_unit: Option<f64>,
    pub lambda: f64,
    /// How far a search's score is moved towards the opinion of the position two plies later.
    pub own_share: f64,
}

#[derive(Clone)]
pub struct Samples {
    headers: Vec<Header>,
    width: usize,
    values: Vec<i8>,
    inputs: Vec<Input>,
}

#[derive(Clone)]
struct Header {
    phase: f32,
    sign: f32,
    target: f32,
    /// Where its values begin.
    values: u32,
    /// Where the mover's inputs begin, where the opponent's begin, and where those end.
    inputs: [u32; 3],
}

impl Samples {
    pub fn iter(&self) -> impl Iterator<Item = Sample<'_>> {
        (0..self.headers.len()).map(|index| self.get(index))
    }

    fn get(&self, index: usize) -> Sample<'_> {
        let header = &self.headers[index];
        let [first, middle, end] = header.inputs.map(|offset| offset as usize);
        Sample {
            phase: header.phase,
            values: &self.values[header.values as usize..][..self.width],
            sign: header.sign,
            inputs: [&self.inputs[first..middle], &self.inputs[middle..end]],
            target: header.target,
        }
    }
}

impl Sampler {
    /// From the end backwards, a position's target is `lambda` times the next one's, plus
    /// the rest times what its search foresaw. Where there was no search, the `opinion` of
    /// the next position stands in for it, in points for White.
    pub fn with_targets(
        &self,
        mut samples: Samples,
        game: &TrainingGame,
        opinion: impl Fn(Sample) -> f32,
    ) -> Samples {
        let first_ply = game.plies().start;
        let foreseen = |ply| game.elo(ply, self.elo_per_unit).map(score_of);
        let mut target = match game.outcome {
            Some(_) => game.result(),
            None => game.plies().rev().find_map(foreseen).unwrap_or(0.5),
        };
        for index in (0..samples.headers.len()).rev() {
            let next = || {
                if index + 1 < samples.headers.len() {
                    opinion(samples.get(index + 1)).into()
                } else {
                    target
                }
            };
            let searched = foreseen(first_ply + index).map(|searched| {
                let is_open = 0.0 < searched && searched < 1.0;
                if self.own_share > 0.0 && is_open && index + 2 < samples.headers.len() {
                    let own = f64::from(opinion(samples.get(index + 2)));
                    searched + self.own_share * (own - searched)
                } else {
                    searched
                }
            });
            let foreseen = searched.unwrap_or_else(next);
            target = self.lambda * target + (1.0 - self.lambda) * foreseen;
            samples.headers[index].target = target as f32;
        }
        // The search finds a forced win by itself, so no model needs to.
        let mut plies = game.plies();
        samples.headers.retain(|header| {
            let is_won = |score| score * f64::from(header.sign) == f64::INFINITY;
            let is_dropped = |ply| game.leaves_out(ply) || game.score(ply).is_some_and(is_won);
            !plies.next().is_some_and(is_dropped)
        });
        samples
    }

    /// The room that one position's sample takes, apart from a network's inputs.
    pub fn bytes_for_a_position(&self) -> usize {
        size_of::<Header>() + self.meter.features()
    }

    /// The samples of a game, which have no targets yet.
    pub fn measure(&self, game: &TrainingGame) -> Samples {
        let (plies, width) = (game.plies(), self.meter.features());
        let mut samples = Samples {
            headers: Vec::with_capacity(plies.len()),
            width,
            values: Vec::with_capacity(plies.len() * width),
            inputs: Vec::with_capacity(if self.with_inputs {
                plies.len() * 160
            } else {
                0
            }),
        };
        let pieces = self.game_type.pieces().count() as f32;
        let mut board = Board::new(self.game_type);
        let mut values = vec![0; width];
        let mut sides = [Vec::new(), Vec::new()];
        for (ply, &next) in game.moves.iter().enumerate() {
            if plies.contains(&ply) {
                values.fill(0);
                let found = self.meter.values_and_inputs(&board, &mut values);
                let mut inputs = [samples.inputs.len() as u32; 3];
                if self.with_inputs {
                    found.each(|slot, input| sides[slot.color.index()].push(input));
                    for (end, color) in inputs[1..]
                        .iter_mut()
                        .zip([board.turn(), board.turn().other()])
                    {
                        samples.inputs.append(&mut sides[color.index()]);
                        *end = samples.inputs.len() as u32;
                    }
                }
                samples.headers.push(Header {
                    phase: 2.0 * board.pieces_in_hand() as f32 / pieces - 1.0,
                    sign: if board.turn() == Color::White {
                        1.0
                    } else {
                        -1.0
                    },
                    target: 0.5,
                    values: samples.values.len() as u32,
                    inputs,
                });
                let bytes = values.iter().map(|&value| value.clamp(-127, 127) as i8);
                samples.values.extend(bytes);
            }
            board.play_unchecked(next);
        }
        samples
    }
}
