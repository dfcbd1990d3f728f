//! How many plies shallower a late move or a pass is searched.

use super::gains::Record;
use super::node::Node;
use crate::eval::Margins;

/// In hundredths of a ply, what each ply of depth adds to the reduction of a pass.
const PASS_PER_PLY: i32 = 20;
/// The doubt of a move whose chance is a twentieth, which neither adds nor takes off.
const USUAL_DOUBT: i32 = 300;

/// A hundred times the natural logarithm, from integers so that every machine agrees.
static LOGARITHMS: [i32; 256] = {
    let (mut table, mut number) = ([0; 256], 1);
    while number < table.len() {
        let sixteenths_of_bits = (number as u128).pow(16).ilog2() as i32;
        table[number] = sixteenths_of_bits * 433 / 100;
        number += 1;
    }
    table
};

/// A hundred times the natural logarithm, up to that of 4,095.
#[inline]
pub fn logarithm(number: usize) -> i32 {
    match LOGARITHMS.get(number) {
        Some(&logarithm) => logarithm,
        None => LOGARITHMS[16] + LOGARITHMS[(number / 16).min(LOGARITHMS.len() - 1)],
    }
}

#[inline]
pub fn of_pass(margins: &Margins, depth: i32) -> i32 {
    (margins.null_move_reduction + PASS_PER_PLY * depth) / 100
}

/// `shortfall` is how far the static score after the move is below the window, as a margin.
#[inline]
pub fn of_move(
    margins: &Margins,
    node: &Node,
    is_noisy: bool,
    shortfall: i32,
    doubt: Option<i16>,
    record: Record,
) -> i32 {
    if node.is_threatened {
        return 0;
    }
    let lateness = logarithm(node.depth as usize) * logarithm(node.tried + 1);
    let doubt = doubt.map_or(0, |doubt| i32::from(doubt) - USUAL_DOUBT);
    let hundredths = margins.reduction_base
        + margins.reduction_growth * lateness / 10_000
        + margins.reduction_shortfall * shortfall.clamp(-200, 400) / 100
        + margins.reduction_policy * doubt / 100
        + margins.reduction_cut * i32::from(node.expects_cut)
        - margins.reduction_rate * i32::from(record.rate) / 1024
        - margins.reduction_surprise * i32::from(record.surprise) / 100
        - margins.reduction_root * i32::from(node.ply == 0)
        - margins.reduction_on_line * i32::from(node.is_on_line)
        - margins.reduction_noisy * i32::from(is_noisy);
    (hundredths / 100).clamp(0, node.depth - 1)
}
