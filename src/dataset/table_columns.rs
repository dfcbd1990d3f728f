//! What each column of a user's table is, and what its cells mean.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use csv::StringRecord;

use crate::fit::linear::{GROUPS, Label};
use crate::formats::{DecimalMark, text::excerpt};

const MOST_FEATURES: usize = 1000;
const LARGEST_VALUE: f64 = 1e15;
/// The first so many games are dealt into the groups in turn, and later ones by their hash.
const GAMES_DEALT_IN_TURN: usize = 10 * GROUPS;
/// How spreadsheets, pandas and R write that there is no value.
const MISSING: [&str; 7] = ["", "na", "n/a", "nan", "#n/a", "null", "none"];

pub struct Layout {
    header: StringRecord,
    result: usize,
    pub game: Option<usize>,
    pub score: Option<usize>,
    pub phase: Option<usize>,
    features: Vec<usize>,
    /// The names of the columns that are not used.
    pub left_out: Vec<String>,
    mark: DecimalMark,
    groups: HashMap<String, u16>,
    rows: usize,
}

/// A header's cell as it is compared. NumPy writes `#` before the first.
fn key(cell: &str) -> String {
    cell.trim_start_matches(['#', ' ']).trim().to_lowercase()
}

pub fn is_header(row: &StringRecord) -> bool {
    row.iter().any(|cell| key(cell) == "result") && row.len() > 1
}

fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|it| it.eq_ignore_ascii_case(cell))
}

fn truth(cell: &str) -> Option<f64> {
    let is_true = cell.eq_ignore_ascii_case("true");
    (is_true || cell.eq_ignore_ascii_case("false")).then_some(is_true.into())
}

fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim()
}

impl Layout {
    /// A column is numeric if most of its values in the `sample` of rows are.
    pub fn of(
        header: StringRecord,
        sample: &[StringRecord],
        separator: u8,
        ignored: &[String],
    ) -> Result<Layout, String> {
        let mut places = HashMap::new();
        for (column, name) in header.iter().map(key).enumerate() {
            if let Some(earlier) = places
                .insert(name.clone(), column)
                .filter(|_| !name.is_empty())
            {
                let (earlier, later, name) = (earlier + 1, column + 1, excerpt(&name));
                return Err(format!(
                    "the columns {earlier} and {later} are both named {name}"
                ));
            }
        }
        if let Some(name) = ignored.iter().find(|name| !places.contains_key(&key(name))) {
            return Err(format!(
                "no column is named {}, which --ignore names",
                excerpt(name)
            ));
        }
        let is_ignored = |name: &str| ignored.iter().any(|it| key(it) == name);
        let find = |name: &str| places.get(name).copied().filter(|_| !is_ignored(name));
        let result = find("result").ok_or("the result column cannot be ignored")?;
        let [game, score, phase] = ["game", "score", "phase"].map(find);

        let marks = ["0.5", "0,5"].map(|half| DecimalMark::of([half].into_iter(), separator));
        let is_number =
            |cell: &&str| truth(cell).is_some() || marks.iter().any(|it| it.parse(cell).is_ok());
        let values = |column| {
            sample
                .iter()
                .map(move |row| cell(row, column))
                .filter(|it| !is_missing(it))
        };
        let (mut features, mut left_out) = (Vec::new(), Vec::new());
        for (column, name) in header.iter().map(key).enumerate() {
            if [Some(result), game, score, phase].contains(&Some(column)) {
                continue;
            }
            // pandas numbers its rows in a column with no name.
            let is_a_count = name.is_empty() || name.starts_with("unnamed: ") || name == "ply";
            let is_numeric = 2 * values(column).filter(is_number).count() > values(column).count();
            if is_numeric && !is_a_count && !is_ignored(&name) {
                features.push(column);
            } else if !name.is_empty() {
                left_out.push(excerpt(cell(&header, column)));
            }
            if features.len() > MOST_FEATURES {
                return Err(format!("a table has at most {MOST_FEATURES} features"));
            }
        }
        if features.is_empty() {
            return Err("no column of numbers is left for a feature".to_owned());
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
            phase,
            features,
            left_out,
            groups: HashMap::new(),
            rows: 0,
        })
    }

    pub fn feature_names(&self) -> Vec<String> {
        let name = |&column: &usize| {
            cell(&self.header, column)
                .trim_start_matches(['#', ' '])
                .to_owned()
        };
        self.features.iter().map(name).collect()
    }

    /// Whether a row is a comment, or the header again, as where files were joined.
    pub fn is_no_data(&self, row: &StringRecord) -> bool {
        let is_comment = cell(row, 0).starts_with('#')
            && row.iter().skip(self.header.len() - 1).all(str::is_empty);
        is_comment
            || row
                .iter()
                .map(str::trim)
                .eq(self.header.iter().map(str::trim))
    }

    /// Fills `values`. There is no label for a row that has no result.
    pub fn read(
        &mut self,
        row: &StringRecord,
        values: &mut Vec<f32>,
    ) -> Result<Option<Label>, String> {
        if row
            .iter()
            .skip(self.header.len())
            .any(|it| !it.trim().is_empty())
        {
            return Err("more cells than the header has; quote a decimal comma".to_owned());
        }
        if row.len() <= self.result {
            return Err("fewer cells than the header has".to_owned());
        }
        if is_missing(cell(row, self.result)) {
            return Ok(None);
        }
        values.clear();
        for place in 0..self.features.len() {
            let expected = "a number within ±1e15";
            values.push(self.number(
                row,
                self.features[place],
                -LARGEST_VALUE..=LARGEST_VALUE,
                expected,
            )?);
        }
        let result = match cell(row, self.result) {
            "1-0" | "WhiteWins" => 1.0,
            "0-1" | "BlackWins" => 0.0,
            "1/2-1/2" | "½-½" | "Draw" => 0.5,
            _ => self.number(
                row,
                self.result,
                0.0..=1.0,
                "1 for a win, 0.5 for a draw or 0 for a loss",
            )?,
        };
        let score = match self.score.filter(|&column| !is_missing(cell(row, column))) {
            Some(column) => {
                self.number(row, column, f64::NEG_INFINITY..=f64::INFINITY, "a number")?
            }
            None => f32::NAN,
        };
        let phase = match self.phase {
            Some(column) => self.number(
                row,
                column,
                0.0..=1.0,
                "from 1 at the start of a game to 0 at its end",
            )?,
            None => 0.5,
        };
        Ok(Some(Label {
            result,
            score,
            phase: 2.0 * phase - 1.0,
            group: self.group(row),
        }))
    }

    fn number(
        &mut self,
        row: &StringRecord,
        column: usize,
        range: std::ops::RangeInclusive<f64>,
        expected: &str,
    ) -> Result<f32, String> {
        let text = cell(row, column);
        let cause = match truth(text).map_or_else(|| self.mark.parse_next(text), Ok) {
            Ok(number) if range.contains(&number) => return Ok(number as f32),
            Ok(_) => format!("{} is not {expected}", excerpt(text)),
            Err(cause) => cause,
        };
        Err(format!("{}: {cause}", excerpt(cell(&self.header, column))))
    }

    /// Without a `game` column, each row stands for a game.
    fn group(&mut self, row: &StringRecord) -> u16 {
        self.rows += 1;
        let Some(game) = self.game.map(|column| cell(row, column)) else {
            // The odd step keeps a pattern in the rows from deciding which are held out.
            return ((self.rows + self.rows / 5) % GROUPS) as u16;
        };
        if let Some(&group) = self.groups.get(game) {
            return group;
        }
        if self.groups.len() == GAMES_DEALT_IN_TURN {
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(game);
            return (hash % GROUPS as u64) as u16;
        }
        let group = (self.groups.len() % GROUPS) as u16;
        self.groups.insert(game.to_owned(), group);
        group
    }

    /// How many different games have been read, while that is few.
    pub fn games(&self) -> usize {
        self.game.map_or(self.rows, |_| self.groups.len())
    }
}
