//! The engine's options. Those that Mzinga has too go by its names, so that one setting
//! serves both engines.

use crate::search::{MAX_QUIESCENCE, SearchKind};

struct Declared {
    name: &'static str,
    default: u16,
    values: Values,
}

/// What an option can be. A word is kept as its place in the list.
enum Values {
    Integers { min: u16, max: u16 },
    Booleans,
    Words(&'static [&'static str]),
}

const BOOLEANS: [&str; 2] = ["False", "True"];

const QUIESCENCE: usize = 0;
const TABLE: usize = 1;
const REPORT: usize = 2;
const SEARCH: usize = 3;
const OPTIONS: [Declared; 4] = [
    Declared {
        name: "QuiescentSearchMaxDepth",
        default: 2,
        values: Values::Integers {
            min: 0,
            max: MAX_QUIESCENCE as u16,
        },
    },
    Declared {
        name: "TranspositionTableSizeMB",
        default: 16,
        values: Values::Integers { min: 1, max: 1024 },
    },
    Declared {
        name: "ReportIntermediateBestMoves",
        default: 0,
        values: Values::Booleans,
    },
    Declared {
        name: "SearchKind",
        default: 0,
        values: Values::Words(&["Auto", "Exact", "Selective"]),
    },
];

pub(super) struct Options([u16; OPTIONS.len()]);

impl Default for Options {
    fn default() -> Self {
        Self(OPTIONS.map(|option| option.default))
    }
}

impl Options {
    pub fn quiescence(&self) -> u8 {
        self.0[QUIESCENCE] as u8
    }

    pub fn table_megabytes(&self) -> usize {
        self.0[TABLE].into()
    }

    pub fn reports(&self) -> bool {
        self.0[REPORT] == 1
    }

    /// `None` if it depends on the limit.
    pub fn search_kind(&self) -> Option<SearchKind> {
        [None, Some(SearchKind::Exact), Some(SearchKind::Selective)][usize::from(self.0[SEARCH])]
    }

    /// Carries out what follows the word `options`.
    pub fn answer(&mut self, request: &str) -> Result<String, String> {
        match request.split_whitespace().take(4).collect::<Vec<_>>()[..] {
            [] => {
                let all = (0..OPTIONS.len()).map(|index| self.describe(index));
                Ok(all.collect::<Vec<_>>().join("\n"))
            }
            ["get", name] => Ok(self.describe(find(name)?)),
            ["set", name, value] => {
                let index = find(name)?;
                self.0[index] = OPTIONS[index].read(value)?;
                Ok(self.describe(index))
            }
            _ => Err("expected options, options get NAME or options set NAME VALUE".into()),
        }
    }

    fn describe(&self, index: usize) -> String {
        let Declared { name, values, .. } = &OPTIONS[index];
        let both = [self.0[index], OPTIONS[index].default].map(usize::from);
        match values {
            Values::Integers { min, max } => {
                let [value, default] = both;
                format!("{name};int;{value};{default};{min};{max}")
            }
            Values::Booleans => {
                let [value, default] = both.map(|place| BOOLEANS[place]);
                format!("{name};bool;{value};{default}")
            }
            Values::Words(words) => {
                let [value, default] = both.map(|place| words[place]);
                format!("{name};enum;{value};{default};{}", words.join(";"))
            }
        }
    }
}

impl Declared {
    fn read(&self, text: &str) -> Result<u16, String> {
        let name = self.name;
        let words = match self.values {
            Values::Integers { min, max } => {
                let value = text
                    .parse()
                    .ok()
                    .filter(|value| (min..=max).contains(value));
                return value.ok_or(format!("{name} must be from {min} to {max}"));
            }
            Values::Booleans => &BOOLEANS,
            Values::Words(words) => words,
        };
        match words
            .iter()
            .position(|word| word.eq_ignore_ascii_case(text))
        {
            Some(place) => Ok(place as u16),
            None => Err(format!("{name} must be one of {}", words.join(", "))),
        }
    }
}

fn find(name: &str) -> Result<usize, String> {
    let found = (OPTIONS.iter()).position(|option| option.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| format!("there is no option {name}"))
}
