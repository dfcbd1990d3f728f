//! A model in floating point while it is fitted: its forecast, and the slope of its error.
//!
//! Slopes are added up as integers. Their sum is then the same in any order, and so on any
//! number of threads. Nothing here is fused or reordered, so both CPU paths agree too.

use super::samples::Sample;
use crate::hive::{Input, cpu};

/// A slope of 1, as an integer.
pub const SLOPE_UNIT: f32 = 4096.0;
/// The same for the hidden weights, whose slopes are much smaller.
pub const HIDDEN_SLOPE_UNIT: f32 = 65_536.0;

/// One number for each parameter of a model. Scores are in log-odds.
///
/// A weight that changes with the phase is kept as its middle and its tilt, which are
/// nearly independent where its start and its end are not.
#[derive(Clone)]
pub struct Parameters<T> {
    /// The middle of each feature's weight, then each one's tilt.
    pub linear: Vec<T>,
    /// The middle of each output weight, then each one's tilt.
    pub outputs: Vec<T>,
    pub biases: Vec<T>,
    /// In the order of [`crate::eval::Network::hidden`].
    pub hidden: Vec<T>,
}

impl<T> Parameters<T> {
    pub fn filled<U: Clone>(&self, value: U) -> Parameters<U> {
        Parameters {
            linear: vec![value.clone(); self.linear.len()],
            outputs: vec![value.clone(); self.outputs.len()],
            biases: vec![value.clone(); self.biases.len()],
            hidden: vec![value; self.hidden.len()],
        }
    }
}

/// Calls a method with the length of a row of hidden weights as a constant.
macro_rules! with_row {
    ($parameters:ident.$method:ident($($argument:expr),*)) => {
        cpu::fastest(
            #[inline(always)]
            || match $parameters.biases.len() {
                0 => $parameters.$method::<0>($($argument),*),
                16 => $parameters.$method::<32>($($argument),*),
                32 => $parameters.$method::<64>($($argument),*),
                64 => $parameters.$method::<128>($($argument),*),
                _ => $parameters.$method::<256>($($argument),*),
            },
        )
    };
}

impl Parameters<f32> {
    /// Keeps only this `share` of the way that each has come from `start`.
    pub fn keep(&mut self, share: f32, start: &Self) {
        for (values, starts) in [
            (&mut self.linear, &start.linear),
            (&mut self.outputs, &start.outputs),
            (&mut self.biases, &start.biases),
            (&mut self.hidden, &start.hidden),
        ] {
            for (value, start) in values.iter_mut().zip(starts) {
                *value -= (1.0 - share) * (*value - start);
            }
        }
    }

    /// The points that White can expect.
    pub fn forecast(&self, sample: Sample) -> f32 {
        with_row!(self.forecast_alone(sample))
    }

    /// Adds the slope of the sample's cross-entropy to `slopes`.
    pub fn add_slopes(&self, sample: Sample, slopes: &mut Parameters<i32>) {
        with_row!(self.backward(sample, slopes));
    }

    #[inline(always)]
    fn forecast_alone<const ROW: usize>(&self, sample: Sample) -> f32 {
        self.forward::<ROW>(sample).0
    }

    /// The forecast, and each unit's clipped sum in both views.
    #[inline(always)]
    fn forward<const ROW: usize>(&self, sample: Sample) -> (f32, [f32; ROW]) {
        let (middles, tilts) = self.linear.split_at(sample.values.len());
        let mut lanes = [0.0_f32; 8];
        let features = middles
            .as_chunks::<8>()
            .0
            .iter()
            .zip(tilts.as_chunks::<8>().0);
        for ((middles, tilts), values) in features.zip(sample.values.as_chunks::<8>().0) {
            for lane in 0..8 {
                lanes[lane] +=
                    (middles[lane] + sample.phase * tilts[lane]) * f32::from(values[lane]);
            }
        }
        for index in sample.values.len() / 8 * 8..sample.values.len() {
            lanes[0] +=
                (middles[index] + sample.phase * tilts[index]) * f32::from(sample.values[index]);
        }

        let mover = self.add_rows::<ROW>(sample.inputs[0]);
        let opponent = swap_halves(self.add_rows::<ROW>(sample.inputs[1]));
        let (biases, outputs) = (&self.biases[..ROW / 2], &self.outputs[..2 * ROW]);
        let mut clipped = [0.0; ROW];
        for (unit, bias) in biases.iter().enumerate() {
            for unit_in_view in [unit, ROW / 2 + unit] {
                let sum = bias + mover[unit_in_view] + opponent[unit_in_view];
                clipped[unit_in_view] = sum.clamp(0.0, 1.0);
            }
        }
        for first in (0..ROW).step_by(8) {
            for (lane, unit) in (first..first + 8).enumerate() {
                let output = outputs[unit] + sample.phase * outputs[ROW + unit];
                lanes[lane] += sample.sign * output * clipped[unit] * clipped[unit];
            }
        }
        let score: f32 = lanes.iter().sum();
        (1.0 / (1.0 + libm::expf(-score)), clipped)
    }

    #[inline(always)]
    fn add_rows<const ROW: usize>(&self, inputs: &[Input]) -> [f32; ROW] {
        let mut sums = [0.0; ROW];
        for &input in inputs {
            let row = &self.hidden[input.index() * ROW..][..ROW];
            for unit in 0..ROW {
                sums[unit] += row[unit];
            }
        }
        sums
    }

    #[inline(always)]
    fn backward<const ROW: usize>(&self, sample: Sample, slopes: &mut Parameters<i32>) {
        let (forecast, clipped) = self.forward::<ROW>(sample);
        let error = forecast - sample.target;

        let (middles, tilts) = slopes.linear.split_at_mut(sample.values.len());
        for (slopes, error) in [(middles, error), (tilts, error * sample.phase)] {
            let error = nearest(error * SLOPE_UNIT);
            for (slope, &value) in slopes.iter_mut().zip(sample.values) {
                *slope = slope.wrapping_add(error * i32::from(value));
            }
        }

        let error = error * sample.sign;
        let (outputs, output_slopes) = (&self.outputs[..2 * ROW], &mut slopes.outputs[..2 * ROW]);
        let mut of_sums = [0; ROW];
        for unit in 0..ROW {
            let of_output = error * clipped[unit] * clipped[unit] * SLOPE_UNIT;
            output_slopes[unit] += nearest(of_output);
            output_slopes[ROW + unit] += nearest(of_output * sample.phase);
            let output = outputs[unit] + sample.phase * outputs[ROW + unit];
            let rise = if clipped[unit] < 1.0 {
                2.0 * clipped[unit]
            } else {
                0.0
            };
            of_sums[unit] = nearest(error * output * rise * HIDDEN_SLOPE_UNIT);
        }
        for (unit, slope) in slopes.biases[..ROW / 2].iter_mut().enumerate() {
            *slope = slope.wrapping_add(of_sums[unit].wrapping_add(of_sums[ROW / 2 + unit]));
        }
        for (inputs, of_row) in [
            (sample.inputs[0], of_sums),
            (sample.inputs[1], swap_halves(of_sums)),
        ] {
            for &input in inputs {
                let row = &mut slopes.hidden[input.index() * ROW..][..ROW];
                for unit in 0..ROW {
                    row[unit] = row[unit].wrapping_add(of_row[unit]);
                }
            }
        }
    }
}

/// Turns the opponent's own view and other view into the mover's view and the opponent's.
#[inline(always)]
fn swap_halves<T: Copy, const ROW: usize>(row: [T; ROW]) -> [T; ROW] {
    let mut swapped = row;
    swapped[..ROW / 2].copy_from_slice(&row[ROW / 2..]);
    swapped[ROW / 2..].copy_from_slice(&row[..ROW / 2]);
    swapped
}

/// The nearest integer to a value within ±2²². Unlike a cast, this is vectorised.
#[inline(always)]
pub fn nearest(value: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}
