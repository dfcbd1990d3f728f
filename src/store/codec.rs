//! How weights, moves and results are kept in columns. These are stored formats.

use super::StoreError;
use crate::{
    arena::Ending,
    eval::{FeatureFile, FeatureSet, Weight, Weights},
    hive::{Move, Outcome},
    search::SearchScore,
};

/// The names of the values of `games.ending`.
pub const ENDINGS: [&str; 5] = [
    "surrounded",
    "repetition",
    "ply_limit",
    "forfeit",
    "adjudicated",
];

pub fn encode_ending(ending: &Ending) -> i64 {
    match ending {
        Ending::Surrounded => 0,
        Ending::Repetition => 1,
        Ending::PlyLimit => 2,
        Ending::Forfeit(_) => 3,
        Ending::Adjudicated => 4,
    }
}

/// White's half-points.
pub fn encode_outcome(outcome: Outcome) -> i64 {
    match outcome {
        Outcome::BlackWins => 0,
        Outcome::Draw => 1,
        Outcome::WhiteWins => 2,
    }
}

pub fn decode_outcome(half_points: i64) -> Result<Outcome, StoreError> {
    match half_points {
        0 => Ok(Outcome::BlackWins),
        1 => Ok(Outcome::Draw),
        2 => Ok(Outcome::WhiteWins),
        _ => Err(StoreError::Unreadable("an outcome")),
    }
}

pub(super) fn encode_moves(moves: &[Move]) -> Vec<u8> {
    let bytes = moves.iter().flat_map(|ply| ply.to_bits().to_le_bytes());
    bytes.collect()
}

pub fn decode_moves(bytes: &[u8]) -> Result<Vec<Move>, StoreError> {
    let moves = match bytes.as_chunks() {
        (plies, []) => plies
            .iter()
            .map(|&ply| Move::from_bits(u16::from_le_bytes(ply)))
            .collect(),
        _ => None,
    };
    moves.ok_or(StoreError::Unreadable("moves"))
}

pub(super) fn encode_scores(scores: &[SearchScore]) -> Vec<u8> {
    scores
        .iter()
        .flat_map(|score| score.0.to_le_bytes())
        .collect()
}

pub fn decode_scores(bytes: &[u8]) -> Result<Vec<SearchScore>, StoreError> {
    let (scores, []) = bytes.as_chunks() else {
        return Err(StoreError::Unreadable("search scores"));
    };
    let scores = scores
        .iter()
        .map(|&bytes| SearchScore(u32::from_le_bytes(bytes)));
    Ok(scores.collect())
}

/// Stands before the id of a feature file, which is stored apart and once.
const FILE: &str = "file:";

/// The feature set's name or its file's id, a zero byte, the width of a number (4 or 8), then each
/// feature's start and end as little-endian floats. Four bytes are used when exact.
pub(super) fn encode_weights(weights: &Weights) -> Vec<u8> {
    let numbers = || {
        weights
            .values()
            .iter()
            .flat_map(|weight| [weight.start, weight.end])
    };
    let mut bytes = match weights.set() {
        FeatureSet::File(file) => format!("{FILE}{}", file.id()).into_bytes(),
        built_in => built_in.to_string().into_bytes(),
    };
    if numbers().all(|number| f64::from(number as f32) == number) {
        bytes.extend([0, 4]);
        bytes.extend(numbers().flat_map(|number| (number as f32).to_le_bytes()));
    } else {
        bytes.extend([0, 8]);
        bytes.extend(numbers().flat_map(f64::to_le_bytes));
    }
    bytes
}

/// The id of the feature file that has to be read before these weights can be.
pub(super) fn feature_file_of(bytes: &[u8]) -> Option<&str> {
    split_weights(bytes)?.0.strip_prefix(FILE)
}

/// The set's name, and the rest.
fn split_weights(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (name, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == 0)?);
    Some((str::from_utf8(name).ok()?, rest))
}

/// `file` is the one that [`feature_file_of`] names, if it names one.
pub fn decode_weights(bytes: &[u8], file: Option<FeatureFile>) -> Result<Weights, StoreError> {
    read_weights(bytes, file).ok_or(StoreError::Unreadable("weights"))
}

fn read_weights(bytes: &[u8], file: Option<FeatureFile>) -> Option<Weights> {
    let (name, rest) = split_weights(bytes)?;
    let set = match file {
        Some(file) => FeatureSet::File(file),
        None => FeatureSet::named(name)?,
    };
    let numbers: Vec<f64> = match rest {
        [0, 4, body @ ..] => body
            .as_chunks()
            .0
            .iter()
            .map(|&number| f32::from_le_bytes(number).into())
            .collect(),
        [0, 8, body @ ..] => body
            .as_chunks()
            .0
            .iter()
            .map(|&number| f64::from_le_bytes(number))
            .collect(),
        _ => return None,
    };
    // Features that the set has gained since weigh 0.
    let fits = numbers.len() <= 2 * set.features().len()
        && (rest.len() - 2).is_multiple_of(2 * usize::from(rest[1]));
    if !fits || !numbers.iter().all(|number| number.is_finite()) {
        return None;
    }
    let mut weights = Weights::zero(set);
    for (index, &[start, end]) in numbers.as_chunks().0.iter().enumerate() {
        weights.put(index, Weight { start, end });
    }
    Some(weights)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::hive::{Board, GameType};
    use crate::seed;

    #[test]
    fn the_moves_and_scores_of_random_games_come_back_exactly() {
        for (game_type, index) in GameType::ALL.into_iter().zip(0..) {
            let random = &mut seed::stream(1, "stored games", [index, 0]);
            let mut board = Board::new(game_type);
            while board.ply() < 100 && board.outcome().is_none() {
                let moves = board.legal_moves();
                board.play_unchecked(moves[random.random_range(0..moves.len())]);
            }
            let moves: Vec<_> = board.moves().collect();
            assert_eq!(decode_moves(&encode_moves(&moves)).unwrap(), moves);
            let scores: Vec<_> = moves.iter().map(|_| SearchScore(random.random())).collect();
            assert_eq!(decode_scores(&encode_scores(&scores)).unwrap(), scores);
        }
    }

    #[test]
    fn weights_come_back_exactly_and_take_four_bytes_when_they_can() {
        for set in FeatureSet::ALL {
            let mut weights = Weights::hand(set.clone());
            let narrow = encode_weights(&weights);
            assert_eq!(decode_weights(&narrow, None).unwrap(), weights);
            let (start, end) = (0.1, -1e300);
            weights.put(3, Weight { start, end });
            let wide = encode_weights(&weights);
            assert_eq!(decode_weights(&wide, None).unwrap(), weights);
            assert_eq!(wide.len() - narrow.len(), 8 * set.features().len());
        }
    }

    #[test]
    fn weights_stored_before_their_set_grew_are_read() {
        let weights = Weights::hand(FeatureSet::Rich);
        let bytes = encode_weights(&weights);
        assert_eq!(
            decode_weights(&bytes[..bytes.len() - 8], None).unwrap(),
            weights
        );
    }

    #[test]
    fn damaged_blobs_are_errors() {
        let bytes = encode_weights(&Weights::hand(FeatureSet::Mzinga));
        let mut cuts = (0..bytes.len()).filter(|cut| *cut == 0 || cut % 8 != 0);
        assert!(cuts.all(|cut| decode_weights(&bytes[..cut], None).is_err()));
        assert!(decode_weights(&[&bytes[..], &[0; 8]].concat(), None).is_err());
        assert!(decode_moves(&[1]).is_err());
    }
}
