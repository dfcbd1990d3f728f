//! The name that a user most likely meant.

use super::Feature;

/// The feature whose name takes the fewest edits to reach from `typed`, and how many those are.
/// Letter case does not count.
pub fn nearest_name<'a>(
    features: impl IntoIterator<Item = &'a Feature>,
    typed: &str,
) -> Option<(usize, &'a str)> {
    let typed = typed.to_lowercase();
    let with_edits = |feature: &'a Feature| {
        let edits = strsim::levenshtein(&typed, &feature.name.to_lowercase());
        (edits, feature.name.as_str())
    };
    features.into_iter().map(with_edits).min()
}
