//! How weights, moves and results are kept in columns. These are stored formats.

mod bits;
mod moves;
mod scores;

use bits::{BitReader, BitWriter};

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

/// The first byte of moves that are packed, and whose scores are too. Up to version 0.3.0 a move
/// took two bytes and a score four. Those moves begin with the low byte of the origin, 16.
const PACKED: u8 = 1;

pub(super) fn encode_moves(moves: &[Move]) -> Vec<u8> {
    let mut bits = BitWriter::default();
    bits.put(PACKED.into(), u8::BITS);
    moves::write(moves, &mut bits);
    bits.finish()
}

pub fn decode_moves(bytes: &[u8]) -> Result<Vec<Move>, StoreError> {
    let moves = match bytes {
        [PACKED, packed @ ..] => unpack(packed, moves::read),
        plain => each_of(plain, |ply| Move::from_bits(u16::from_le_bytes(ply))),
    };
    moves.ok_or(StoreError::Unreadable("moves"))
}

/// They are rounded, so whatever decides a run must take them from the store alone.
pub(super) fn encode_scores(scores: &[SearchScore]) -> Vec<u8> {
    let mut bits = BitWriter::default();
    scores::write(scores, &mut bits);
    bits.finish()
}

/// `moves` is the other column of their row.
pub fn decode_scores(moves: &[u8], bytes: Option<&[u8]>) -> Result<Vec<SearchScore>, StoreError> {
    let scores = match (moves, bytes) {
        (_, None) => Some(Vec::new()),
        ([PACKED, ..], Some(packed)) => unpack(packed, scores::read),
        (_, Some(plain)) => each_of(plain, |score| Some(SearchScore(u32::from_le_bytes(score)))),
    };
    scores.ok_or(StoreError::Unreadable("search scores"))
}

fn unpack<T>(bytes: &[u8], read: fn(&mut BitReader) -> Option<T>) -> Option<T> {
    let mut bits = BitReader::new(bytes);
    read(&mut bits).filter(|_| bits.is_finished())
}

/// Reads values of `N` bytes each.
fn each_of<T, const N: usize>(bytes: &[u8], read: fn([u8; N]) -> Option<T>) -> Option<Vec<T>> {
    let (chunks, []) = bytes.as_chunks() else {
        return None;
    };
    chunks.iter().copied().map(read).collect()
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

    fn round_trip(scores: &[f64]) -> Vec<Option<f64>> {
        let scores: Vec<_> = scores.iter().copied().map(SearchScore::new).collect();
        let read = decode_scores(&[PACKED], Some(&encode_scores(&scores))).unwrap();
        read.into_iter().map(SearchScore::value).collect()
    }

    #[test]
    fn the_moves_of_random_games_come_back_exactly_from_ten_bits_each() {
        let (mut plies, mut bytes) = (0, 0);
        for (game_type, index) in GameType::ALL.into_iter().cycle().zip(0..24) {
            let random = &mut seed::stream(1, "stored games", [index, 0]);
            let mut board = Board::new(game_type);
            while board.ply() < 200 && board.outcome().is_none() {
                let moves = board.legal_moves();
                board.play_unchecked(moves[random.random_range(0..moves.len())]);
            }
            let moves: Vec<_> = board.moves().collect();
            let packed = encode_moves(&moves);
            assert_eq!(decode_moves(&packed).unwrap(), moves);
            (plies, bytes) = (plies + moves.len(), bytes + packed.len());

            let plain = moves.iter().flat_map(|ply| ply.to_bits().to_le_bytes());
            assert_eq!(decode_moves(&plain.collect::<Vec<_>>()).unwrap(), moves);
        }
        assert!(8 * bytes < 10 * plies, "{bytes} bytes for {plies} plies");
    }

    #[test]
    fn moves_that_keep_to_no_rules_come_back_exactly() {
        let random = &mut seed::stream(1, "stored games", [0, 0]);
        for length in 0..100 {
            // Few cells make stacks and neighbours, on both sides of the grid's seam.
            let cells = [0, 1, 32, 528, 529, 992, 1023];
            let any = |_| {
                let cell = cells[random.random_range(0..cells.len())];
                Move::from_bits(1024 * random.random_range(0..32) + cell).unwrap_or(Move::PASS)
            };
            let moves: Vec<_> = (0..length).map(any).collect();
            assert_eq!(decode_moves(&encode_moves(&moves)).unwrap(), moves);
        }
    }

    #[test]
    fn scores_in_any_units_come_back_within_a_32nd_of_their_size_and_a_typical_one() {
        let random = &mut seed::stream(1, "stored games", [0, 0]);
        for power in -30..30 {
            let units = [10_f64.powi(power), 3.0];
            let score = |ply: usize| units[ply % 2] * random.random_range(-1.0..1.0_f64).powi(3);
            let scores: Vec<f64> = (0..61).map(score).collect();
            let read = round_trip(&scores);
            assert_eq!(read.len(), scores.len());
            for (ply, (score, read)) in scores.into_iter().zip(read).enumerate() {
                let most = (score.abs() + units[ply % 2] / 4.0) / 32.0;
                assert!((read.unwrap() - score).abs() <= most, "{score}: {read:?}");
            }
        }
    }

    #[test]
    fn forced_results_missing_scores_and_the_ends_of_the_range_stay_what_they_are() {
        let (most, none) = (f64::from(f32::MAX), f64::NAN);
        let (won, lost) = (f64::INFINITY, f64::NEG_INFINITY);
        for scores in [
            &[][..],
            &[none; 5],
            &[none, none, 0.0, won, none, lost, -64.0, 0.0, won],
            &[most, -most, f32::MIN_POSITIVE.into(), 1.0],
        ] {
            let given = scores.iter().map(|&score| SearchScore::new(score).value());
            assert_eq!(round_trip(scores), given.collect::<Vec<_>>());
        }
    }

    #[test]
    fn stored_games_read_as_they_always_have() {
        let game = r"Base+MLP;InProgress;White[5];wP;bS1 wP-;wQ -wP;bQ bS1/;wA1 \wQ;bA1 bQ-;wA1 bA1-;bB1 bS1\";
        let moves: Vec<_> = game.parse::<Board>().unwrap().moves().collect();
        let scores = [
            f64::NAN,
            f64::NAN,
            16.0,
            -3.0,
            48.0,
            f64::INFINITY,
            -16.0,
            5.0,
        ]
        .map(SearchScore::new);
        let plain_scores: Vec<u8> = scores
            .iter()
            .flat_map(|score| score.0.to_le_bytes())
            .collect();
        assert_eq!(
            decode_scores(&[16, 2], Some(&plain_scores)).unwrap(),
            scores
        );
        assert_eq!(decode_scores(&[16, 2], None).unwrap(), []);

        let packed = [encode_moves(&moves), encode_scores(&scores)];
        assert_eq!(
            packed.each_ref().map(hex::encode),
            ["011d86c150c848f31f", "911aa450c81890e61061"]
        );
        assert_eq!(decode_moves(&packed[0]).unwrap(), moves);
        assert_eq!(decode_scores(&packed[0], Some(&packed[1])).unwrap(), scores);
    }

    #[test]
    fn a_packed_game_that_is_cut_short_is_an_error_and_noise_is_no_panic() {
        let random = &mut seed::stream(1, "stored games", [0, 0]);
        let mut accepted = 0;
        for length in (0..40).cycle().take(2000) {
            let noise = (0..length).map(|_| random.random::<u8>());
            let bytes: Vec<u8> = [PACKED].into_iter().chain(noise).collect();
            accepted += u32::from(decode_moves(&bytes).is_ok());
            accepted += u32::from(decode_scores(&bytes, Some(&bytes[1..])).is_ok());
        }
        assert!(accepted < 100, "{accepted}");
        let moves = encode_moves(&[Move::PASS; 9]);
        assert!((1..moves.len()).all(|cut| decode_moves(&moves[..cut]).is_err()));
        let scores = encode_scores(&[SearchScore::new(7.0); 9]);
        assert!((0..scores.len()).all(|cut| decode_scores(&moves, Some(&scores[..cut])).is_err()));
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
        assert!(decode_moves(&[16]).is_err());
    }
}
