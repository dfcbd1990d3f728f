//! Finds the moves that cost the most.
//!
//! A loss of score matters most in an even game, so moves are ranked by the share of a point
//! that they gave away.

use super::{AnalysedMove, FORCED_WIN};

const MOST_MARKED: usize = 3;
/// The share of a point that a move must give away to be marked.
const LEAST_COST: f64 = 0.05;

/// If it is not known what a `clear_lead` is, the game's median score counts as one.
pub(super) fn mark(moves: &mut [AnalysedMove], clear_lead: Option<f64>) {
    let clear_lead = clear_lead.unwrap_or_else(|| median_lead(moves));
    let expected = |score: f64| 1.0 / (1.0 + (-score / clear_lead.max(f64::MIN_POSITIVE)).exp());
    let cost = |analysed: &AnalysedMove| {
        Some((expected(analysed.score?) - expected(analysed.played_score?)).abs())
    };
    let mut costly = Vec::new();
    for analysed in moves {
        if let Some(cost) = cost(analysed).filter(|&cost| cost >= LEAST_COST) {
            costly.push((cost, analysed));
        }
    }
    costly.sort_by(|one, other| other.0.total_cmp(&one.0));
    for (place, (_, analysed)) in (1..).zip(costly).take(MOST_MARKED) {
        analysed.worst = Some(place);
    }
}

fn median_lead(moves: &[AnalysedMove]) -> f64 {
    let mut leads: Vec<_> = moves
        .iter()
        .filter_map(|analysed| analysed.score)
        .map(f64::abs)
        .collect();
    leads.retain(|&lead| lead > 0.0 && lead < FORCED_WIN);
    leads.sort_by(f64::total_cmp);
    leads.get(leads.len() / 2).copied().unwrap_or(1.0)
}
