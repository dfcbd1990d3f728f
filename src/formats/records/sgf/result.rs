//! The result, which Boardspace writes as a sentence in the language of one of the players.

use crate::hive::Outcome;

const DRAW_WORDS: [&str; 16] = [
    "draw",
    "nul",
    "nulle",
    "tablas",
    "empate",
    "empat",
    "patta",
    "pareggio",
    "remis",
    "remise",
    "remíza",
    "unentschieden",
    "gelijkspel",
    "oavgjort",
    "uavgjort",
    "ничья",
];

/// `names` are White's and Black's. In any language, a win names the winner and a draw nobody.
pub(super) fn parse(sentence: &str, names: [&str; 2]) -> Option<Outcome> {
    let sentence = sentence.to_lowercase();
    if sentence == "the game is a draw" {
        return Some(Outcome::Draw);
    }
    // One name may be part of the other, so the longer match counts.
    let [white, black] = names.map(|name| {
        let name = name.to_lowercase();
        if mentions(&sentence, &name) {
            name.len()
        } else {
            0
        }
    });
    let is_draw = || DRAW_WORDS.iter().any(|word| mentions(&sentence, word));
    match white.cmp(&black) {
        std::cmp::Ordering::Greater => Some(Outcome::WhiteWins),
        std::cmp::Ordering::Less => Some(Outcome::BlackWins),
        std::cmp::Ordering::Equal => is_draw().then_some(Outcome::Draw),
    }
}

/// Whether `word` stands in the sentence with no Latin letter against it.
fn mentions(sentence: &str, word: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    sentence.match_indices(word).any(|(start, _)| {
        let (before, after) = (&sentence[..start], &sentence[start + word.len()..]);
        !before.ends_with(is_letter) && !after.starts_with(is_letter)
    })
}
