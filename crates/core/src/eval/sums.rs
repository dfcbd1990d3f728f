//! A network's sums in a search, where each position's are found from those of a similar one.
//!
//! The sums of any position can be had from those of any other, by the inputs in which the two
//! differ. So nothing has to follow the moves, and no result depends on what came before.

use super::network::{Rows, activation};
use super::{Network, NetworkId};
use crate::hive::{Activity, Board, Color, FIRST_INPUTS, Inputs, Slot, Tallies};

const MOST_UNITS: usize = Network::SIZES[Network::SIZES.len() - 1];

/// The sums of the position that was scored last at each ply.
pub struct Sums {
    /// The first is that of no inputs, and the second that of the root.
    frames: Vec<Frame>,
    /// The network that they are for.
    network: Option<NetworkId>,
}

#[derive(Clone)]
#[repr(C, align(64))]
struct Frame {
    /// As White sees the position, and then as Black does.
    sums: [i16; 2 * MOST_UNITS],
    inputs: Inputs,
}

impl Frame {
    fn of_no_inputs(biases: &[i16]) -> Frame {
        let mut sums = [0; 2 * MOST_UNITS];
        for view in 0..2 {
            sums[view * biases.len()..][..biases.len()].copy_from_slice(biases);
        }
        Frame {
            sums,
            inputs: Inputs::NONE,
        }
    }

    /// Finds the sums of its inputs from those of `base`. With the number of units as a constant,
    /// each row is a few vector instructions. The sums may wrap on the way, and still end right.
    #[inline(always)]
    fn follow<const UNITS: usize>(&mut self, base: &Frame, rows: &[impl Copy + Into<i16>]) {
        let rows = rows.as_chunks::<UNITS>().0.as_chunks::<2>().0;
        let none = rows.last().expect("the last input stands for none");
        let views = base.sums.as_chunks::<UNITS>().0;
        let (mut white, mut black) = (views[0], views[1]);
        for (slot, off, on) in self.inputs.changes(&base.inputs) {
            let row = |input: usize| rows.get(input).unwrap_or(none);
            let (off, on, side) = (row(off), row(on), slot.color.index());
            white = moved(white, &off[side], &on[side]);
            black = moved(black, &off[side ^ 1], &on[side ^ 1]);
        }
        self.sums.as_chunks_mut().0[..2].copy_from_slice(&[white, black]);
    }
}

impl Sums {
    pub fn new(most_plies: usize) -> Sums {
        Sums {
            frames: vec![Frame::of_no_inputs(&[]); most_plies + 3],
            network: None,
        }
    }

    /// The frame before that of `ply`, and that one.
    #[inline(always)]
    fn frames(&mut self, network: &Network, ply: usize) -> (&Frame, &mut Frame) {
        if self.network != Some(network.id()) {
            self.frames.fill(Frame::of_no_inputs(network.biases()));
            self.network = Some(network.id());
        }
        let (earlier, later) = self.frames.split_at_mut(ply + 1);
        (&earlier[ply], &mut later[0])
    }
}

impl Network {
    /// The sum of `outputs`, each times its activation.
    #[inline(always)]
    pub(super) fn output(
        &self,
        board: &Board,
        tallies: &Tallies,
        activity: &Activity,
        outputs: &[i32],
        sums: Option<(&mut Sums, usize)>,
    ) -> i32 {
        let mut own;
        let (base, frame) = match sums {
            Some((sums, ply)) => sums.frames(self, ply),
            None => {
                own = (Frame::of_no_inputs(self.biases()), Frame::of_no_inputs(&[]));
                (&own.0, &mut own.1)
            }
        };
        if self.inputs() == FIRST_INPUTS {
            board.inputs::<false>(tallies, activity, &mut frame.inputs);
        } else {
            board.inputs::<true>(tallies, activity, &mut frame.inputs);
        }
        if !self.has_narrow_sums() {
            return self.wide_output(&frame.inputs, board.turn(), outputs);
        }
        match self.rows() {
            Rows::Bytes(rows) => self.narrow_output(rows, base, frame, board.turn(), outputs),
            Rows::Words(rows) => self.narrow_output(rows, base, frame, board.turn(), outputs),
        }
    }

    #[inline(always)]
    fn narrow_output(
        &self,
        rows: &[impl Copy + Into<i16>],
        base: &Frame,
        frame: &mut Frame,
        turn: Color,
        outputs: &[i32],
    ) -> i32 {
        match self.units() {
            16 => frame.follow::<16>(base, rows),
            32 => frame.follow::<32>(base, rows),
            64 => frame.follow::<64>(base, rows),
            _ => frame.follow::<128>(base, rows),
        }
        let mut total = 0_i32;
        for (view, sums) in frame.sums.chunks(self.units()).take(2).enumerate() {
            let outputs = &outputs[(view ^ turn.index()) * self.units()..];
            for (&sum, &output) in sums.iter().zip(outputs) {
                let on = activation(sum.clamp(0, Network::ONE as i16).into());
                total = total.wrapping_add(on.wrapping_mul(output));
            }
        }
        total
    }

    #[cold]
    fn wide_output(&self, inputs: &Inputs, turn: Color, outputs: &[i32]) -> i32 {
        let mut sides = [Vec::new(), Vec::new()];
        inputs.each(|slot, input| sides[usize::from(slot.color != turn)].push(input));
        let activations = self.activations([&sides[0], &sides[1]]);
        let terms = activations.iter().zip(outputs);
        terms.fold(0_i32, |total, (on, &output)| {
            total.wrapping_add(on.wrapping_mul(output))
        })
    }
}

#[inline(always)]
fn moved<const UNITS: usize, T: Copy + Into<i16>>(
    mut sums: [i16; UNITS],
    off: &[T; UNITS],
    on: &[T; UNITS],
) -> [i16; UNITS] {
    for unit in 0..UNITS {
        sums[unit] = sums[unit].wrapping_add(on[unit].into() - off[unit].into());
    }
    sums
}

/// Whether each unit's sum stays within 16 bits even if every slot has its most extreme input.
pub(super) fn are_narrow(hidden: &[i16], biases: &[i16]) -> bool {
    let units = biases.len();
    let mut least: Vec<i32> = biases.iter().map(|&bias| bias.into()).collect();
    let mut most = least.clone();
    // Black's view has the same bounds as White's.
    for slot in Slot::ALL {
        let (mut low, mut high) = ([0; MOST_UNITS], [0; MOST_UNITS]);
        let rows = hidden.chunks(2 * units).skip(slot.first.index());
        for row in rows.take(slot.len.into()) {
            let weights = &row[slot.color.index() * units..][..units];
            for ((low, high), &weight) in low.iter_mut().zip(&mut high).zip(weights) {
                (*low, *high) = (weight.min(*low), weight.max(*high));
            }
        }
        for unit in 0..units {
            least[unit] += i32::from(low[unit]);
            most[unit] += i32::from(high[unit]);
        }
    }
    least
        .iter()
        .chain(&most)
        .all(|&sum| i16::try_from(sum).is_ok())
}
