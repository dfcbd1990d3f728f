//! The arrays of an `.npz` file, read side by side as rows.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use zip::{ZipArchive, read::ZipFile, result::ZipError};

use super::array::{self, Array, ArrayError};
use crate::fit::FORCED_SCORE;
use crate::hive::Outcome;

/// As long as `wA1 bA2/`.
const MOVE_BYTES: usize = 8;

/// One position.
#[derive(Clone, Copy)]
pub struct Row {
    pub game: u32,
    pub ply: u16,
    /// From White's side. It is infinite for a forced result, and NaN if there is none.
    pub score: f32,
    pub in_elo: bool,
    pub ending: Ending,
    played: Option<MoveText>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// The file has no `result`.
    Unstated,
    Cut,
    Finished(Outcome),
}

type Entry<'a> = ZipFile<'a, BufReader<File>>;
type MoveText = [u8; MOVE_BYTES];

fn move_text(text: &str) -> MoveText {
    std::array::from_fn(|place| text.as_bytes().get(place).copied().unwrap_or(0))
}

impl Row {
    pub fn may_have_played(&self, text: &str) -> bool {
        self.played.is_none_or(|played| played == move_text(text))
    }
}

/// A place in the file. Each array that is being read needs its own.
pub struct Handle(ZipArchive<BufReader<File>>);

impl Handle {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Ok(Self(ZipArchive::new(BufReader::new(File::open(path)?))?))
    }

    pub fn numbers(&mut self, name: &'static str) -> anyhow::Result<Column<'_, f64>> {
        self.column(name, array::numbers)
    }

    pub fn texts(&mut self, name: &'static str) -> anyhow::Result<Column<'_, String>> {
        self.column(name, array::texts)
    }

    fn column<'a, T>(
        &'a mut self,
        name: &'static str,
        open: fn(Entry<'a>) -> Result<Array<'a, T>, ArrayError>,
    ) -> anyhow::Result<Column<'a, T>> {
        let array = match self.0.by_name(&format!("{name}.npy")) {
            Err(ZipError::FileNotFound) => None,
            file => Some(open(file?).with_context(|| format!("the array {name}"))?),
        };
        Ok(Column { name, array })
    }
}

/// An array that the file may lack.
pub struct Column<'a, T> {
    name: &'static str,
    array: Option<Array<'a, T>>,
}

impl<T> Column<'_, T> {
    pub fn required(self) -> anyhow::Result<Self> {
        let name = self.name;
        ensure!(
            self.array.is_some(),
            "it lacks the array {name}, which selfplay writes"
        );
        Ok(self)
    }

    /// None at its end, or if the file lacks it.
    pub fn next(&mut self) -> anyhow::Result<Option<T>> {
        let item = self.array.as_mut().and_then(|array| array.items.next());
        item.transpose()
            .with_context(|| format!("the array {}", self.name))
    }

    fn length(&self) -> Option<(&'static str, u64)> {
        Some((self.name, self.array.as_ref()?.length))
    }
}

impl Column<'_, f64> {
    pub fn next_whole<T: TryFrom<i64>>(&mut self) -> anyhow::Result<Option<T>> {
        let Some(number) = self.next()? else {
            return Ok(None);
        };
        match T::try_from(number as i64) {
            Ok(whole) if number.fract() == 0.0 => Ok(Some(whole)),
            _ => bail!("{number} cannot be in the array {}", self.name),
        }
    }

    fn next_flag(&mut self) -> anyhow::Result<bool> {
        Ok(self.next()?.is_some_and(|number| number != 0.0))
    }
}

pub type Handles = [Handle; 8];

pub fn open_handles(path: &Path) -> anyhow::Result<Handles> {
    let open = || Handle::open(path);
    Ok([
        open()?,
        open()?,
        open()?,
        open()?,
        open()?,
        open()?,
        open()?,
        open()?,
    ])
}

pub struct Rows<'a> {
    pub count: u64,
    game: Column<'a, f64>,
    ply: Column<'a, f64>,
    score: Column<'a, f64>,
    forced: Column<'a, f64>,
    in_elo: Column<'a, f64>,
    result: Column<'a, f64>,
    cut: Column<'a, f64>,
    played: Column<'a, String>,
}

impl<'a> Rows<'a> {
    pub fn open(handles: &'a mut Handles) -> anyhow::Result<Self> {
        let [game, ply, score, forced, in_elo, result, cut, played] = handles;
        let game = game.numbers("game")?.required()?;
        let rows = Self {
            count: game.length().map_or(0, |(_, length)| length),
            game,
            ply: ply.numbers("ply")?.required()?,
            score: score.numbers("score")?,
            forced: forced.numbers("forced")?,
            in_elo: in_elo.numbers("score_in_elo")?,
            result: result.numbers("result")?,
            cut: cut.numbers("cut")?,
            played: played.texts("played")?,
        };
        let numbers = [
            &rows.ply,
            &rows.score,
            &rows.forced,
            &rows.in_elo,
            &rows.result,
            &rows.cut,
        ];
        let lengths = numbers
            .map(Column::length)
            .into_iter()
            .chain([rows.played.length()]);
        for (name, length) in lengths.flatten() {
            let count = rows.count;
            ensure!(
                length == count,
                "the array {name} has {length} rows, but game has {count}"
            );
        }
        Ok(rows)
    }

    fn read(&mut self) -> anyhow::Result<Option<Row>> {
        let (Some(game), Some(ply)) = (self.game.next_whole()?, self.ply.next_whole()?) else {
            return Ok(None);
        };
        let score = self.score.next()?.map_or(f32::NAN, |score| score as f32);
        let forced: i8 = self.forced.next_whole()?.unwrap_or(0);
        let score = if forced != 0 {
            f32::INFINITY.copysign(forced.into())
        } else if score.abs() >= FORCED_SCORE {
            f32::INFINITY.copysign(score)
        } else {
            score
        };
        let ending = match (self.result.next()?, self.cut.next_flag()?) {
            (None, _) => Ending::Unstated,
            (Some(1.0), _) => Ending::Finished(Outcome::WhiteWins),
            (Some(0.0), _) => Ending::Finished(Outcome::BlackWins),
            (Some(0.5), false) => Ending::Finished(Outcome::Draw),
            (Some(0.5), true) => Ending::Cut,
            (Some(other), _) => bail!(
                "game {game} has the result {other}, which is not 1, 0.5 or 0; \
                 fit --table takes other targets"
            ),
        };
        Ok(Some(Row {
            game,
            ply,
            score,
            in_elo: self.in_elo.next_flag()?,
            ending,
            played: self.played.next()?.as_deref().map(move_text),
        }))
    }
}

impl Iterator for Rows<'_> {
    type Item = anyhow::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
