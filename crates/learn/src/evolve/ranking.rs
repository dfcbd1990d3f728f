//! Ranking a generation, and averaging its best.

/// The places of the best `share` of a generation, the fittest first.
pub fn select(fitness: &[f64], share: f64) -> Vec<usize> {
    let mut places: Vec<_> = (0..fitness.len()).collect();
    places.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    places.truncate((share * fitness.len() as f64).ceil() as usize);
    places
}

/// Shares for `count` ranks that add up to 1, falling with the logarithm of the rank.
pub fn shares(count: usize) -> Vec<f64> {
    let raw: Vec<_> = (0..count)
        .map(|rank| libm::log((count as f64 + 0.5) / (rank as f64 + 1.0)))
        .collect();
    let total: f64 = raw.iter().sum();
    raw.iter().map(|share| share / total).collect()
}

/// The sum of the `points` at `places`, each times its share.
pub fn blend(points: &[Vec<f64>], places: &[usize], shares: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; points[0].len()];
    for (&place, share) in places.iter().zip(shares) {
        for (sum, coordinate) in sum.iter_mut().zip(&points[place]) {
            *sum += share * coordinate;
        }
    }
    sum
}
