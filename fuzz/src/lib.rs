//! What the fuzz targets check: no reader panics, and whatever is read survives being written.
//!
//! The rules, the models and the learner are crates. The service's readers are included by path,
//! which reaches the private ones and leaves the server unbuilt.

#![allow(dead_code, unused_imports, reason = "only the readers are called")]

#[path = "../../src/dataset"]
mod dataset {
    pub mod saved_games;
    mod spool;
    pub mod table;
    mod table_columns;
}
#[path = "../../src/formats/mod.rs"]
mod formats;

use std::io::{Cursor, Write};
use std::ops::ControlFlow;

use hivetune_core::model_file::ModelFile;
use hivetune_core::{eval, hive, search, seed};
use hivetune_learn::{fit, openings, stats};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use formats::lines::Lines;
use formats::table::Reader;
use formats::{FORMATS, Format, Provenance, Tuned, Values, WeightsFile, records, text};
use hive::{Board, GameType};

const POSITION: &str = "Base+MLP;InProgress;White[3];wG1;bP wG1-;wQ -wG1;bQ bP/";
/// Between the arrays in an input of [`npz`].
const ARRAY_MARK: &[u8] = b"\x93NUMPY";
const ARRAYS: [&str; 9] = [
    "games",
    "game",
    "ply",
    "score",
    "result",
    "cut",
    "played",
    "score_in_elo",
    "forced",
];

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

/// Any record format, or a zip archive. Every other length of input is also given a game type.
pub fn records(data: &[u8]) {
    let game_type = data.len().is_multiple_of(2).then_some(GameType::MLP);
    records::read_stream("input", data, game_type, |game| {
        let Ok(game) = game else { return };
        let record = &game.record;
        assert_same_game(&game.as_written, &record.board);
        for written in [record.to_pgn(), record.to_list_entry()] {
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
        lines.collect::<Vec<_>>().join("\n").trim_end()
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

/// A model that is read can score, and is written so that it reads the same.
pub fn model(data: &[u8]) {
    let text = text::decode(data);
    let Ok(file) = ModelFile::parse(&text).or_else(|_| ModelFile::parse_feature_file(&text)) else {
        return;
    };
    let board: Board = POSITION.parse().unwrap();
    assert!(!file.model.score(&board).is_nan());
    let again = ModelFile::parse(&file.to_json()).unwrap();
    assert_eq!(again.model.score(&board), file.model.score(&board));
}

/// The bytes of a network, which a model file guards with their hash. The input is tried as it
/// is, and as the end of the smallest network, whose other weights repeat its first two bytes.
pub fn network(data: &[u8]) {
    let _ = eval::Network::from_bytes(data);
    let Some((weight, end)) = data.split_first_chunk::<2>() else {
        return;
    };
    let units = eval::Network::SIZES[0];
    let mut bytes = [hive::INPUTS as u32, units as u32, 0]
        .map(u32::to_le_bytes)
        .concat();
    bytes.extend(weight.repeat((2 * hive::INPUTS + 1) * units));
    bytes.extend(vec![0; 4 * units * size_of::<f32>()]);
    let Some(start) = bytes.len().checked_sub(end.len()) else {
        return;
    };
    bytes[start..].copy_from_slice(end);
    if let Ok(network) = eval::Network::from_bytes(&bytes) {
        assert!(network.to_bytes() == bytes);
        let model = eval::Model {
            network: Some(network.into()),
            ..eval::Weights::zero(eval::FeatureSet::Network).into()
        };
        assert!(model.score(&POSITION.parse().unwrap()).is_finite());
    }
}

/// The rows of any table follow each other, and a training table is read or refused.
pub fn table(data: &[u8]) {
    if let Ok(Some(reader)) = Reader::find(Lines::new(data), |_| true) {
        let lines: Vec<usize> = reader.map_while(Result::ok).map(|row| row.line).collect();
        assert!(lines.is_sorted_by(|a, b| a < b));
    }
    if let Ok(table) = dataset::table::Table::read(&mut Lines::new(data), &[], &|| {}) {
        assert!(!table.features.is_empty());
    }
}

/// An engine's values are finite, and either all have a name or none has.
pub fn values(data: &[u8]) {
    let text = text::decode(data);
    let (text, template) = match text.split_once("\n---\n") {
        Some((text, template)) => (text, Some(template)),
        None => (text.as_str(), None),
    };
    formats::engine_values::respell(text, template);
    for value in formats::engine_values::read(text, template)
        .iter()
        .flat_map(|values| values.windows(2))
    {
        assert!(value[0].number.is_finite() && value[1].number.is_finite());
        assert_eq!(value[0].name.is_some(), value[1].name.is_some());
    }
}

/// The input is `.npy` files one after another, in the order of [`ARRAYS`]. They are zipped here,
/// since a changed archive would only fail its checksum.
pub fn npz(data: &[u8]) {
    let starts = (0..data.len()).filter(|&start| data[start..].starts_with(ARRAY_MARK));
    let bounds: Vec<usize> = starts.chain([data.len()]).collect();
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bounds) in ARRAYS.iter().zip(bounds.windows(2)) {
        let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
        archive.start_file(format!("{name}.npy"), options).unwrap();
        archive.write_all(&data[bounds[0]..bounds[1]]).unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, archive.finish().unwrap().into_inner()).unwrap();
    let _ = dataset::saved_games::read_games(file.path(), |_, game| {
        assert!((game.opening_plies as usize) < game.moves.len() && game.left_out.is_sorted());
        ControlFlow::Continue(())
    });
}

fn tuned(weights: eval::Weights) -> Tuned {
    Tuned {
        name: "fuzz".to_owned(),
        values: Values::Model(weights.into()),
        game_type: GameType::MLP,
        provenance: Provenance::default(),
    }
}
