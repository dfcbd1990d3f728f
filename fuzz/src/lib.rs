//! What the fuzz targets check: no reader panics, and whatever is read survives being written.
//!
//! The readers are included by path. That reaches the private ones, and leaves the server unbuilt.

#![allow(dead_code, unused_imports, reason = "only the readers are called")]

#[path = "../../src/eval/mod.rs"]
mod eval;
#[path = "../../src/formats/mod.rs"]
mod formats;
#[path = "../../src/hive/mod.rs"]
mod hive;
#[path = "../../src/openings/mod.rs"]
mod openings;
#[path = "../../src/search/mod.rs"]
mod search;
#[path = "../../src/seed.rs"]
mod seed;
#[path = "../../src/stats/mod.rs"]
mod stats;

use formats::lines::Lines;
use formats::{FORMATS, Format, Provenance, Tuned, Values, WeightsFile, records, text};
use hive::{Board, GameType};

/// Each part between semicolons is tried as a move. A part that is refused picks a legal move
/// instead, so that later parts meet crowded boards.
pub fn moves(data: &[u8]) {
    let mut board = Board::new(GameType::MLP);
    for part in text::decode(data).split(';') {
        let legal = board.legal_moves();
        if let Ok(parsed) = board.parse_move(part) {
            assert_eq!(board.is_legal(parsed), legal.contains(&parsed));
        }
        if board.play_str(part).is_err() && !legal.is_empty() {
            let chosen = legal[part.bytes().map(usize::from).sum::<usize>() % legal.len()];
            assert_eq!(board.play_str(&board.move_string(chosen)), Ok(chosen));
        }
    }
}

pub fn game_string(data: &[u8]) {
    if let Ok(board) = text::decode(data).parse::<Board>() {
        assert_same_game(&board.to_string(), &board);
        assert!(
            !eval::Weights::hand(eval::FeatureSet::Rich)
                .score(&board)
                .is_nan()
        );
    }
    records(data);
}

/// Any record format. Every other length of input is also given a game type.
pub fn records(data: &[u8]) {
    let game_type = data.len().is_multiple_of(2).then_some(GameType::MLP);
    records::read_from("input", data, game_type, |game| {
        let Ok(game) = game else { return };
        let record = &game.record;
        assert_same_game(&game.as_written, &record.board);
        for written in [record.to_pgn(), record.to_game_string()] {
            let mut again = Vec::new();
            records::read_from("output", written.as_bytes(), None, |game| again.push(game));
            assert_eq!(again.len(), 1);
            let again = again.remove(0).unwrap();
            assert_same_game(&again.as_written, &record.board);
            assert_eq!(again.record.board.game_type(), record.board.game_type());
            assert_eq!(again.record.result, record.result);
        }
    });
}

pub fn book(data: &[u8]) {
    let Ok(book) = formats::book::parse(&text::decode(data)) else {
        return;
    };
    let again = formats::book::parse(&formats::book::write(&book)).unwrap();
    assert_eq!(again.lines.len(), book.lines.len());
    for (again, line) in again.lines.iter().zip(&book.lines) {
        assert_eq!((again.moves(), &again.tags), (line.moves(), &line.tags));
    }
}

/// A stream gives the lines of the whole text, wherever its reads end.
pub fn lines(data: &[u8]) {
    let split = data
        .last()
        .map_or(0, |&last| usize::from(last) % data.len());
    let (head, tail) = data.split_at(split);
    let streamed = Lines::new(std::io::Read::chain(head, tail));
    let Ok(streamed) = streamed.collect::<Result<Vec<_>, _>>() else {
        return;
    };
    let whole = text::decode(data);
    let lines = whole
        .lines()
        .map(|line| line.trim_start_matches(text::BYTE_ORDER_MARK));
    assert_eq!(
        streamed.join("\n").trim_end(),
        Vec::from_iter(lines).join("\n").trim_end()
    );
}

fn assert_same_game(text: &str, board: &Board) {
    assert!(text.parse::<Board>().unwrap().moves().eq(board.moves()));
}

/// Also merges into the input, as an export into an existing config does.
pub fn xml(data: &[u8]) {
    if !text::decode(data).trim_start().starts_with('<') {
        return;
    }
    weights(data);
    let hand = tuned(eval::Weights::hand(eval::FeatureSet::Mzinga));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, data).unwrap();
    let mzinga = Format::find("mzinga").unwrap();
    if hand.save(mzinga, file.path()).is_ok() {
        let again = hand.save(mzinga, file.path());
        again.expect("a merged config is still a config");
    }
}

pub fn weights(data: &[u8]) {
    let read = |text: &str| WeightsFile::parse("input", text)?.for_game(GameType::MLP);
    let Ok(loaded) = read(&text::decode(data)) else {
        return;
    };
    let format = &FORMATS[data.len() % FORMATS.len()];
    if let Ok(written) = tuned(loaded.model.weights.clone()).write(format) {
        assert!(read(&written).unwrap().model.weights == loaded.model.weights);
    }
}

fn tuned(weights: eval::Weights) -> Tuned {
    Tuned {
        name: "fuzz".to_owned(),
        values: Values::Model(weights.into()),
        game_type: GameType::MLP,
        provenance: Provenance::default(),
    }
}
