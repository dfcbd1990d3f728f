//! What each column of a user's table is, and what its cells mean.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::RangeInclusive;

use crate::fit::FORCED_SCORE;
use crate::fit::linear::{GROUPS, Label};
use crate::formats::table::{DecimalMark, NumberError, Row, is_missing};
use crate::formats::text::excerpt;

const MOST_FEATURES: usize = 1000;
/// The first so many games are dealt into the groups in turn, and later ones by their hash.
const GAMES_DEALT_IN_TURN: usize = 10 * GROUPS;
/// A column that rises by 1 over so many rows, and over all others of the sample, numbers them.
const LEAST_COUNTED_ROWS: usize = 10;

/// The numbers that a column may hold, and the same in words.
struct Allowed(RangeInclusive<f64>, &'static str);

const FEATURE: Allowed = Allowed(-1e15..=1e15, "a number within ±1e15");
const RESULT: Allowed = Allowed(0.0..=1.0, "1 for a win, 0.5 for a draw or 0 for a loss");
const SCORE: Allowed = Allowed(f64::NEG_INFINITY..=f64::INFINITY, "a number");
const FORCED: Allowed = Allowed(-1.0..=1.0, "1 for a forced win, -1 for a forced loss, or 0");
const PHASE: Allowed = Allowed(0.0..=1.0, "from 1 at the start of a game to 0 at its end");

#[derive(Debug, thiserror::Error)]
pub enum ColumnError {
    #[error("the columns {0} and {1} are both named {2}")]
    SameName(usize, usize, String),
    #[error("no column is named {0}, which --ignore names")]
    UnknownIgnored(String),
    #[error("the result column cannot be ignored")]
    ResultIgnored,
    #[error("a table has at most {MOST_FEATURES} features")]
    TooManyFeatures,
    #[error("no column of numbers is left for a feature")]
    NoFeature,
    #[error("more cells than the header has; quote a decimal comma")]
    TooManyCells,
    #[error("fewer cells than the header has")]
    TooFewCells,
    #[error("game: the cell is empty, and no row above it names a game")]
    NoGame,
    #[error("{column}: {cause}")]
    Number { column: String, cause: NumberError },
    #[error("{column}: {text} is not {expected}")]
    OutOfRange {
        column: String,
        text: String,
        expected: &'static str,
    },
}

pub struct Layout {
    header: Row,
    result: usize,
    pub game: Option<usize>,
    pub score: Option<usize>,
    forced: Option<usize>,
    pub phase: Option<usize>,
    features: Vec<usize>,
    /// The names of the columns that are not used.
    pub left_out: Vec<String>,
    mark: DecimalMark,
    /// The last one that a row named. People write it only where it changes.
    current_game: String,
    groups: HashMap<String, u16>,
    rows: usize,
}

/// NumPy writes `#` before the first cell of a header.
fn unmarked(cell: &str) -> &str {
    cell.trim_start_matches(['#', ' '])
}

/// A header's cell as it is compared.
fn key(cell: &str) -> String {
    unmarked(cell).trim().to_lowercase()
}

pub fn is_header(row: &Row) -> bool {
    row.cells().any(|cell| key(cell) == "result")
}

fn truth(cell: &str) -> Option<f64> {
    let is_true = cell.eq_ignore_ascii_case("true");
    (is_true || cell.eq_ignore_ascii_case("false")).then_some(is_true.into())
}

fn is_number(cell: &&str) -> bool {
    truth(cell).is_some() || DecimalMark::may_be_number(cell)
}

/// Whether it is `ply`, or a name that pandas gives to the numbers of its rows.
fn names_a_count(name: &str) -> bool {
    let is_numbered = |stem| {
        let number = name.strip_prefix(stem);
        number.is_some_and(|number| number.parse::<f64>().is_ok())
    };
    matches!(name, "" | "index" | "ply") || is_numbered("unnamed: ") || name == "level_0"
}

fn counts_rows<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Vec<i64> = cells.filter_map(|cell| cell.parse().ok()).collect();
    numbers.len() >= LEAST_COUNTED_ROWS
        && numbers
            .windows(2)
            .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
}

impl Layout {
    /// A column is numeric if most of its values in the `sample` of rows are.
    pub fn of(
        header: Row,
        sample: &[Row],
        separator: u8,
        ignored: &[String],
    ) -> Result<Layout, ColumnError> {
        let mut places = HashMap::new();
        for (column, name) in header.cells().map(key).enumerate() {
            if let Some(earlier) = places.insert(name.clone(), column)
                && !name.is_empty()
            {
                return Err(ColumnError::SameName(
                    earlier + 1,
                    column + 1,
                    excerpt(&name),
                ));
            }
        }
        let ignored: Vec<String> = ignored.iter().map(|name| key(name)).collect();
        if let Some(name) = ignored.iter().find(|&name| !places.contains_key(name)) {
            return Err(ColumnError::UnknownIgnored(excerpt(name)));
        }
        let is_ignored = |name: &str| ignored.iter().any(|other| other == name);
        let find = |name: &str| places.get(name).copied().filter(|_| !is_ignored(name));
        let result = find("result").ok_or(ColumnError::ResultIgnored)?;
        let [game, score, phase] = ["game", "score", "phase"].map(find);
        // It stands in for a score, and gives the result away.
        let forced = find("forced").filter(|_| places.contains_key("score"));

        let values = |column| {
            let cells = sample.iter().map(move |row| row.cell(column));
            cells.filter(|cell| !is_missing(cell))
        };
        let (mut features, mut left_out) = (Vec::new(), Vec::new());
        for (column, name) in header.cells().map(key).enumerate() {
            if [Some(result), game, score, forced, phase].contains(&Some(column)) {
                continue;
            }
            let is_feature = !is_ignored(&name)
                && !names_a_count(&name)
                && 2 * values(column).filter(is_number).count() > values(column).count()
                && !counts_rows(values(column));
            if is_feature {
                features.push(column);
            } else if !name.is_empty() {
                left_out.push(excerpt(header.cell(column)));
            }
            if features.len() > MOST_FEATURES {
                return Err(ColumnError::TooManyFeatures);
            }
        }
        if features.is_empty() {
            return Err(ColumnError::NoFeature);
        }
        let numeric = features
            .iter()
            .copied()
            .chain([result])
            .chain(score)
            .chain(phase);
        Ok(Layout {
            mark: DecimalMark::of(numeric.flat_map(values).filter(is_number), separator),
            header,
            result,
            game,
            score,
            forced,
            phase,
            features,
            left_out,
            current_game: String::new(),
            groups: HashMap::new(),
            rows: 0,
        })
    }

    pub fn feature_names(&self) -> Vec<String> {
        let name = |&column: &usize| unmarked(self.header.cell(column)).to_owned();
        self.features.iter().map(name).collect()
    }

    /// Whether a row is a comment, or the header again, as where files were joined.
    pub fn is_no_data(&self, row: &Row) -> bool {
        let is_comment =
            row.cell(0).starts_with('#') && !row.is_wider_than(self.header.width() - 1);
        is_comment || row.cells().eq(self.header.cells())
    }

    /// Fills `values`. There is no label for a row that has no result.
    pub fn read(&mut self, row: &Row, values: &mut Vec<f32>) -> Result<Option<Label>, ColumnError> {
        if row.is_wider_than(self.header.width()) {
            return Err(ColumnError::TooManyCells);
        }
        if row.width() <= self.result {
            return Err(ColumnError::TooFewCells);
        }
        let filled = |column: Option<usize>| column.filter(|&column| !is_missing(row.cell(column)));
        if let Some(column) = filled(self.game) {
            row.cell(column).clone_into(&mut self.current_game);
        }
        if is_missing(row.cell(self.result)) {
            return Ok(None);
        }
        values.clear();
        for place in 0..self.features.len() {
            values.push(self.number(row, self.features[place], &FEATURE)?);
        }
        let result = match row.cell(self.result) {
            "1-0" | "WhiteWins" => 1.0,
            "0-1" | "BlackWins" => 0.0,
            "1/2-1/2" | "½-½" | "Draw" => 0.5,
            _ => self.number(row, self.result, &RESULT)?,
        };
        let forced = match filled(self.score.and(self.forced)) {
            Some(column) => self.number(row, column, &FORCED)?,
            None => 0.0,
        };
        let score = match filled(self.score) {
            _ if forced != 0.0 => FORCED_SCORE.copysign(forced),
            Some(column) => self.number(row, column, &SCORE)?,
            None => f32::NAN,
        };
        let phase = match self.phase {
            Some(column) => self.number(row, column, &PHASE)?,
            None => 0.5,
        };
        Ok(Some(Label {
            result,
            score,
            phase: 2.0 * phase - 1.0,
            group: self.group()?,
        }))
    }

    fn number(&mut self, row: &Row, column: usize, allowed: &Allowed) -> Result<f32, ColumnError> {
        let text = row.cell(column);
        match truth(text).map_or_else(|| self.mark.parse_next(text), Ok) {
            Ok(number) if allowed.0.contains(&number) => Ok(number as f32),
            Ok(_) => Err(ColumnError::OutOfRange {
                column: excerpt(self.header.cell(column)),
                text: excerpt(text),
                expected: allowed.1,
            }),
            Err(cause) => Err(ColumnError::Number {
                column: excerpt(self.header.cell(column)),
                cause,
            }),
        }
    }

    /// Without a `game` column, each row stands for a game.
    fn group(&mut self) -> Result<u16, ColumnError> {
        self.rows += 1;
        if self.game.is_none() {
            // The odd step keeps a pattern in the rows from deciding which are held out.
            return Ok(((self.rows + self.rows / 5) % GROUPS) as u16);
        }
        let game = self.current_game.as_str();
        if game.is_empty() {
            return Err(ColumnError::NoGame);
        }
        if let Some(&group) = self.groups.get(game) {
            return Ok(group);
        }
        if self.groups.len() == GAMES_DEALT_IN_TURN {
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(game);
            return Ok((hash % GROUPS as u64) as u16);
        }
        let group = (self.groups.len() % GROUPS) as u16;
        self.groups.insert(game.to_owned(), group);
        Ok(group)
    }

    /// How many different games have been read, while that is few.
    pub fn games(&self) -> usize {
        self.game.map_or(self.rows, |_| self.groups.len())
    }
}
