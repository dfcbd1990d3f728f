//! Positions as NumPy's `.npz`: a zip archive with one `.npy` file for each array.
//!
//! A `.npy` file begins with its array's shape, and an archive holds one file after another. So
//! each array grows in a temporary file of its own, and they are joined at the end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::LabelledGame;
use super::npy::{self, unicode};
use super::positions::Columns;

/// As long as `wA1 bA2/`.
const MOVE_CHARS: usize = 8;
const PIECE_CHARS: usize = 3;
const IN_HAND: [u8; 3] = [0, 0, -1_i8 as u8];

/// The arrays with a row for each position, with their types.
const ARRAYS: [(&str, &str); 12] = [
    ("game", "<u4"),
    ("ply", "<u2"),
    ("white_to_move", "|b1"),
    ("score", "<f4"),
    ("score_in_elo", "|b1"),
    ("best", "<U8"),
    ("played", "<U8"),
    ("result", "<f4"),
    ("cut", "|b1"),
    ("phase", "<f4"),
    ("coordinates", "|i1"),
    ("features", "<i2"),
];

/// What one game adds to each array, and its game string.
pub struct Encoded([Vec<u8>; ARRAYS.len()], String);

pub struct Arrays {
    files: Vec<File>,
    /// One game string a line.
    games: File,
    longest_game: usize,
}

pub fn encode(columns: &Columns, number: u32, labelled: &LabelledGame, count: usize) -> Encoded {
    let mut arrays: [Vec<u8>; ARRAYS.len()] = Default::default();
    let [
        game,
        ply,
        white_to_move,
        score,
        score_in_elo,
        best,
        played,
        result,
        cut,
        phase,
        coordinates,
        features,
    ] = &mut arrays;
    let whole = columns.each_position(labelled, count, |position| {
        let board = position.board;
        game.extend(number.to_le_bytes());
        ply.extend((board.ply() as u16).to_le_bytes());
        white_to_move.push(board.ply().is_multiple_of(2).into());
        score.extend(position.score.unwrap_or(f32::NAN).to_le_bytes());
        score_in_elo.push(labelled.game.in_elo[board.turn().index()].into());
        best.extend(unicode(position.best, MOVE_CHARS));
        played.extend(unicode(position.played, MOVE_CHARS));
        result.extend((labelled.game.result() as f32).to_le_bytes());
        cut.push(labelled.game.outcome.is_none().into());
        phase.extend((board.start_share() as f32).to_le_bytes());
        let mut layout = board.layout().into_iter().peekable();
        for piece in columns.game_type.pieces() {
            let placed = layout.next_if(|placed| placed.piece == piece);
            coordinates
                .extend(placed.map_or(IN_HAND, |it| [it.hex.q as u8, it.hex.r as u8, it.level]));
        }
        features.extend(
            position
                .values
                .iter()
                .flat_map(|&value| (value as i16).to_le_bytes()),
        );
    });
    Encoded(arrays, whole)
}

impl Arrays {
    /// `folder` has to have room for the arrays before they are compressed.
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        let files = ARRAYS.iter().map(|_| tempfile::tempfile_in(folder));
        Ok(Self {
            files: files.collect::<io::Result<_>>()?,
            games: tempfile::tempfile_in(folder)?,
            longest_game: 1,
        })
    }

    pub fn add(&mut self, Encoded(arrays, game): &Encoded) -> io::Result<()> {
        for (file, bytes) in self.files.iter_mut().zip(arrays) {
            file.write_all(bytes)?;
        }
        self.longest_game = self.longest_game.max(game.len());
        writeln!(self.games, "{game}")
    }

    pub fn write_archive(
        mut self,
        columns: &Columns,
        positions: usize,
        games: usize,
        out: impl Write,
    ) -> io::Result<()> {
        let mut archive = ZipWriter::new_stream(out);
        let pieces = Vec::from_iter(columns.game_type.pieces().map(|it| it.to_string()));
        for ((name, kind), mut file) in ARRAYS.into_iter().zip(self.files) {
            let shape = match name {
                "coordinates" => vec![positions, pieces.len(), 3],
                "features" if columns.has_sides => vec![positions, columns.features.len(), 2],
                "features" => vec![positions, columns.features.len()],
                _ => vec![positions],
            };
            begin_array(&mut archive, name, kind, &shape)?;
            file.rewind()?;
            io::copy(&mut BufReader::with_capacity(1 << 18, file), &mut archive)?;
        }

        let longest_name = columns.features.iter().map(|it| it.len()).max();
        for (name, width, texts) in [
            ("pieces", PIECE_CHARS, &pieces),
            (
                "feature_names",
                longest_name.unwrap_or(1),
                &columns.features,
            ),
        ] {
            begin_array(&mut archive, name, &format!("<U{width}"), &[texts.len()])?;
            archive.write_all(&Vec::from_iter(
                texts.iter().flat_map(|it| unicode(it, width)),
            ))?;
        }

        begin_array(
            &mut archive,
            "games",
            &format!("|S{}", self.longest_game),
            &[games],
        )?;
        self.games.rewind()?;
        for game in BufReader::new(self.games).split(b'\n') {
            let mut game = game?;
            game.resize(self.longest_game, 0);
            archive.write_all(&game)?;
        }
        archive.finish()?;
        Ok(())
    }
}

fn begin_array<W: Write + Seek>(
    archive: &mut ZipWriter<W>,
    name: &str,
    kind: &str,
    shape: &[usize],
) -> io::Result<()> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1))
        .large_file(true);
    archive.start_file(format!("{name}.npy"), options)?;
    npy::write_header(archive, kind, shape)
}
