//! Positions as NumPy's `.npz`: a zip archive with one `.npy` file for each array.
//!
//! A `.npy` file begins with its array's shape, and an archive holds one file after another. So
//! each array grows in a temporary file of its own, and they are joined at the end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::Path;

use npyz::{DType, NpyWriter, Serialize, TypeWrite, WriteOptions, WriterBuilder};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::LabelledGame;
use super::positions::{Columns, Position};

/// As long as `wA1 bA2/`.
const MOVE_TEXT: &str = "<U8";
const OFFSET: &str = "<i8";
const IN_HAND: [u8; 3] = [0, 0, -1_i8 as u8];
const COPY_BUFFER_BYTES: usize = 1 << 18;

/// What an array has one item or row for.
#[derive(Clone, Copy)]
enum Each {
    Position,
    Piece,
    Feature,
    Input,
    Action,
    PositionWithPolicy,
}

/// An array's name and NumPy type, and how a position adds its bytes.
struct Array(&'static str, &'static str, Each, fn(&Row, &mut Vec<u8>));

struct Row<'a> {
    number: u32,
    labelled: &'a LabelledGame,
    at: &'a Position<'a>,
    move_text: &'a <str as Serialize>::TypeWriter,
}

const ARRAYS: [Array; 20] = [
    Array("game", "<u4", Each::Position, |row, out| {
        out.extend(row.number.to_le_bytes())
    }),
    Array("ply", "<u2", Each::Position, |row, out| {
        out.extend((row.at.board.ply() as u16).to_le_bytes())
    }),
    Array("white_to_move", "|b1", Each::Position, |row, out| {
        out.push(row.at.board.ply().is_multiple_of(2).into())
    }),
    Array("score", "<f4", Each::Position, |row, out| {
        out.extend(score_bytes(row.at.verdict.score))
    }),
    Array("forced", "|i1", Each::Position, |row, out| {
        out.push(row.at.verdict.forced as u8)
    }),
    Array("score_in_elo", "|b1", Each::Position, |row, out| {
        out.push(row.labelled.game.in_elo[row.at.board.turn().index()].into())
    }),
    Array("best", MOVE_TEXT, Each::Position, |row, out| {
        row.add_move(&row.at.best_string(), out)
    }),
    Array("played", MOVE_TEXT, Each::Position, |row, out| {
        row.add_move(&row.at.board.move_string(row.at.played), out)
    }),
    Array("result", "<f4", Each::Position, |row, out| {
        out.extend((row.labelled.game.result() as f32).to_le_bytes())
    }),
    Array("cut", "|b1", Each::Position, |row, out| {
        out.push(row.labelled.game.outcome.is_none().into())
    }),
    Array("phase", "<f4", Each::Position, |row, out| {
        out.extend((row.at.board.start_share() as f32).to_le_bytes())
    }),
    Array("coordinates", "|i1", Each::Piece, add_coordinates),
    Array("features", "<i2", Each::Feature, |row, out| {
        for &value in row.at.values {
            out.extend((value as i16).to_le_bytes());
        }
    }),
    Array("inputs", "<u2", Each::Input, |row, out| {
        for input in &row.at.inputs {
            out.extend(input.to_le_bytes());
        }
    }),
    Array("actions", "<u2", Each::Action, |row, out| {
        for choice in &row.at.policy {
            out.extend(choice.action.to_le_bytes());
        }
    }),
    Array("policy", "<f4", Each::Action, |row, out| {
        for choice in &row.at.policy {
            out.extend(choice.probability.to_le_bytes());
        }
    }),
    Array("action_scores", "<f4", Each::Action, |row, out| {
        for choice in &row.at.policy {
            out.extend(score_bytes(choice.verdict.score));
        }
    }),
    Array("action_forced", "|i1", Each::Action, |row, out| {
        for choice in &row.at.policy {
            out.push(choice.verdict.forced as u8);
        }
    }),
    Array(
        "best_action",
        "<u2",
        Each::PositionWithPolicy,
        |row, out| {
            let best = row.at.best.expect("a position with a policy was searched");
            out.extend((row.at.board.action(best) as u16).to_le_bytes());
        },
    ),
    Array(
        "played_action",
        "<u2",
        Each::PositionWithPolicy,
        |row, out| out.extend((row.at.board.action(row.at.played) as u16).to_le_bytes()),
    ),
];

/// What one game adds to each array.
pub struct Encoded {
    arrays: Vec<Vec<u8>>,
    /// How many inputs each position has, and how many actions.
    input_counts: Vec<usize>,
    action_counts: Vec<usize>,
    game_string: String,
}

pub struct Arrays {
    files: Vec<File>,
    input_offsets: Offsets,
    action_offsets: Offsets,
    /// One game string a line.
    games: File,
    longest_game: usize,
}

/// Where each row of a sparse matrix begins, and where the last one ends.
struct Offsets {
    file: BufWriter<File>,
    items: usize,
}

fn arrays_of(columns: &Columns) -> impl Iterator<Item = &'static Array> {
    ARRAYS.iter().filter(|Array(_, _, each, _)| match each {
        Each::Position | Each::Piece | Each::Feature => true,
        Each::Input => columns.has_inputs,
        Each::Action | Each::PositionWithPolicy => columns.has_policy,
    })
}

pub fn encode(columns: &Columns, number: u32, labelled: &LabelledGame, count: usize) -> Encoded {
    let move_text = &str::writer(&dtype(MOVE_TEXT)).expect("it is a type of strings");
    let mut arrays = vec![Vec::new(); arrays_of(columns).count()];
    let (mut input_counts, mut action_counts) = (Vec::new(), Vec::new());
    let game_string = columns.each_position(labelled, count, |position| {
        let row = Row {
            number,
            labelled,
            at: &position,
            move_text,
        };
        for (Array(_, _, _, add), bytes) in arrays_of(columns).zip(&mut arrays) {
            add(&row, bytes);
        }
        input_counts.push(position.inputs.len());
        action_counts.push(position.policy.len());
    });
    Encoded {
        arrays,
        input_counts,
        action_counts,
        game_string,
    }
}

impl Row<'_> {
    fn add_move(&self, text: &str, out: &mut Vec<u8>) {
        let written = self.move_text.write_one(out, text);
        written.expect("no move string is longer");
    }
}

fn score_bytes(score: Option<f32>) -> [u8; 4] {
    score.unwrap_or(f32::NAN).to_le_bytes()
}

fn add_coordinates(row: &Row, out: &mut Vec<u8>) {
    let board = row.at.board;
    let mut layout = board.layout().into_iter().peekable();
    for piece in board.game_type().pieces() {
        out.extend(match layout.next_if(|placed| placed.piece == piece) {
            Some(placed) => [placed.hex.q as u8, placed.hex.r as u8, placed.level],
            None => IN_HAND,
        });
    }
}

impl Arrays {
    /// `folder` has to have room for the arrays before they are compressed.
    pub fn in_folder(folder: &Path, columns: &Columns) -> io::Result<Self> {
        let files = arrays_of(columns).map(|_| tempfile::tempfile_in(folder));
        Ok(Self {
            files: files.collect::<io::Result<_>>()?,
            input_offsets: Offsets::in_folder(folder)?,
            action_offsets: Offsets::in_folder(folder)?,
            games: tempfile::tempfile_in(folder)?,
            longest_game: 1,
        })
    }

    pub fn add(&mut self, game: &Encoded) -> io::Result<()> {
        for (file, bytes) in self.files.iter_mut().zip(&game.arrays) {
            file.write_all(bytes)?;
        }
        self.input_offsets.add(&game.input_counts)?;
        self.action_offsets.add(&game.action_counts)?;
        self.longest_game = self.longest_game.max(game.game_string.len());
        writeln!(self.games, "{}", game.game_string)
    }

    pub fn write_archive(
        mut self,
        columns: &Columns,
        positions: usize,
        games: usize,
        out: impl Write,
    ) -> io::Result<()> {
        let mut zip = ZipWriter::new_stream(out);
        let archive = &mut zip;
        let pieces = columns.game_type.pieces();
        let pieces: Vec<String> = pieces.map(|piece| piece.to_string()).collect();
        for (&Array(name, kind, each, _), file) in arrays_of(columns).zip(self.files) {
            let shape = match each {
                Each::Position | Each::PositionWithPolicy => vec![positions],
                Each::Piece => vec![positions, pieces.len(), IN_HAND.len()],
                Each::Feature if columns.has_sides => vec![positions, columns.features.len(), 2],
                Each::Feature => vec![positions, columns.features.len()],
                Each::Input => vec![self.input_offsets.items],
                Each::Action => vec![self.action_offsets.items],
            };
            copy_array(archive, name, kind, &shape, file)?;
        }
        for (name, offsets, is_wanted) in [
            ("input_offsets", self.input_offsets, columns.has_inputs),
            ("action_offsets", self.action_offsets, columns.has_policy),
        ] {
            if is_wanted {
                let file = offsets.file.into_inner()?;
                copy_array(archive, name, OFFSET, &[positions + 1], file)?;
            }
        }
        write_names(archive, "pieces", &pieces)?;
        write_names(archive, "feature_names", &columns.features)?;

        let kind = format!("|S{}", self.longest_game);
        let mut strings = begin_strings::<[u8], _>(archive, "games", &kind, games)?;
        self.games.rewind()?;
        for game in BufReader::new(self.games).split(b'\n') {
            strings.push(&game?)?;
        }
        strings.finish()?;
        zip.finish()?;
        Ok(())
    }
}

impl Offsets {
    fn in_folder(folder: &Path) -> io::Result<Self> {
        let mut offsets = Self {
            file: BufWriter::new(tempfile::tempfile_in(folder)?),
            items: 0,
        };
        offsets.add(&[0])?;
        Ok(offsets)
    }

    fn add(&mut self, counts: &[usize]) -> io::Result<()> {
        for count in counts {
            self.items += count;
            self.file.write_all(&(self.items as i64).to_le_bytes())?;
        }
        Ok(())
    }
}

fn dtype(kind: &str) -> DType {
    DType::new_scalar(kind.parse().expect("it is a NumPy type"))
}

/// `items` has the array's bytes as NumPy keeps them.
fn copy_array<W: Write + Seek>(
    archive: &mut ZipWriter<W>,
    name: &str,
    kind: &str,
    shape: &[usize],
    mut items: File,
) -> io::Result<()> {
    begin_file(archive, name)?;
    let shape: Vec<u64> = shape.iter().map(|&size| size as u64).collect();
    let options = WriteOptions::new_header_only().dtype(dtype(kind));
    let archive = options.shape(&shape).writer(archive).write_header_only()?;
    items.rewind()?;
    io::copy(
        &mut BufReader::with_capacity(COPY_BUFFER_BYTES, items),
        archive,
    )?;
    Ok(())
}

fn write_names<W: Write + Seek>(
    archive: &mut ZipWriter<W>,
    name: &str,
    names: &[impl AsRef<str>],
) -> io::Result<()> {
    let longest = names.iter().map(|name| name.as_ref().len()).max();
    let kind = format!("<U{}", longest.unwrap_or(1));
    let mut array = begin_strings::<str, _>(archive, name, &kind, names.len())?;
    for name in names {
        array.push(name.as_ref())?;
    }
    array.finish()
}

fn begin_strings<'a, T: Serialize + ?Sized, W: Write + Seek>(
    archive: &'a mut ZipWriter<W>,
    name: &str,
    kind: &str,
    count: usize,
) -> io::Result<NpyWriter<T, BufWriter<&'a mut ZipWriter<W>>>> {
    begin_file(archive, name)?;
    let options = WriteOptions::new()
        .dtype(dtype(kind))
        .shape(&[count as u64]);
    options.writer(BufWriter::new(archive)).begin_nd()
}

fn begin_file<W: Write + Seek>(archive: &mut ZipWriter<W>, name: &str) -> io::Result<()> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1))
        .large_file(true);
    Ok(archive.start_file(format!("{name}.npy"), options)?)
}
