//! What the fuzz targets check: no reader panics, and whatever is read survives being written.
//!
//! The readers are included by path. That reaches the private ones, and leaves the server unbuilt.

#![allow(dead_code, unused_imports, reason = "only the readers are called")]

#[path = "../../src/eval/mod.rs"]
mod eval;
mod formats;
#[path = "../../src/hive/mod.rs"]
mod hive;
#[path = "../../src/seed.rs"]
mod seed;
#[path = "../../src/stats/mod.rs"]
mod stats;

use formats::weights::WeightsFile;
use formats::{Export, FORMATS, Format, Provenance, records, text};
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
    }
    records(data);
}

pub fn records(data: &[u8]) {
    records::read_from("input", data, |game| {
        let Ok(game) = game else { return };
        assert_same_game(&game.as_written, &game.record.board);
        records::read_from("output", game.record.to_pgn().as_bytes(), |again| {
            let again = again.unwrap();
            assert_same_game(&again.as_written, &game.record.board);
            assert_eq!(again.record.result, game.record.result);
        });
    });
}

fn assert_same_game(text: &str, board: &Board) {
    assert!(text.parse::<Board>().unwrap().moves().eq(board.moves()));
}

/// Also merges into the input, as an export into an existing config does.
pub fn xml(data: &[u8]) {
    if !data.trim_ascii_start().starts_with(b"<") {
        return;
    }
    weights(data);
    let hand = eval::Weights::hand(eval::FeatureSet::Mzinga);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, data).unwrap();
    let mzinga = Format::find("mzinga").unwrap();
    let provenance = Provenance::default();
    if mzinga
        .save(&export(&hand, &provenance), file.path())
        .is_ok()
    {
        let again = mzinga.save(&export(&hand, &provenance), file.path());
        again.expect("a merged config is still a config");
    }
}

pub fn weights(data: &[u8]) {
    let read = |text: &str| WeightsFile::parse("input", text)?.for_game(GameType::MLP);
    let Ok(loaded) = read(&text::decode(data)) else {
        return;
    };
    let provenance = Provenance::default();
    let format = &FORMATS[data.len() % FORMATS.len()];
    if let Ok(written) = format.write(&export(&loaded.weights, &provenance)) {
        assert!(read(&written).unwrap().weights == loaded.weights);
    }
}

fn export<'a>(weights: &'a eval::Weights, provenance: &'a Provenance) -> Export<'a> {
    Export {
        name: "fuzz",
        values: weights,
        game_type: GameType::MLP,
        provenance,
    }
}
