//! The engine's options. Those that Mzinga has too go by its names, so that one setting
//! serves both engines.

use super::Settings;
use crate::search::{MAX_QUIESCENCE, SearchKind};
use crate::uhp::Level;

struct Declared {
    name: &'static str,
    default: u16,
    values: Values,
}

/// What an option can be. A word is kept as its place in the list.
enum Values {
    Integers {
        min: u16,
        max: u16,
    },
    Booleans,
    Words(&'static [&'static str]),
    /// `None`, which is kept as 0, `Auto` or a number.
    Threads,
}

const BOOLEANS: [&str; 2] = ["False", "True"];

/// In the order of the words of `SearchKind`.
const SEARCH_KINDS: [Option<SearchKind>; 3] =
    [None, Some(SearchKind::Exact), Some(SearchKind::Selective)];

const QUIESCENCE: usize = 0;
const TABLE: usize = 1;
const REPORT: usize = 2;
const SEARCH: usize = 3;
const LEVEL: usize = 4;
const HELPERS: usize = 5;
const AUTO_THREADS: u16 = u16::MAX;
const OPTIONS: [Declared; 7] = [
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
    Declared {
        name: "Level",
        default: Level::FULL.number() as u16,
        values: Values::Integers {
            min: 1,
            max: Level::FULL.number() as u16,
        },
    },
    Declared {
        name: "MaxHelperThreads",
        default: 0,
        values: Values::Threads,
    },
    // Viewers set it. The engine never ponders, whatever it is.
    Declared {
        name: "PonderDuringIdle",
        default: 0,
        values: Values::Words(&["Disabled", "SingleThreaded", "MultiThreaded"]),
    },
];

pub(super) struct Options([u16; OPTIONS.len()]);

impl Options {
    pub fn new(settings: Settings) -> Self {
        let mut values = OPTIONS.map(|option| option.default);
        values[LEVEL] = settings.level.number().into();
        if let Some(plies) = settings.quiescence {
            values[QUIESCENCE] = plies.into();
        }
        let kind = SEARCH_KINDS.iter().position(|&kind| kind == settings.kind);
        values[SEARCH] = kind.unwrap_or_default() as u16;
        Self(values)
    }

    /// `None` at full strength, where the limit of `bestmove` decides.
    pub fn weak_level(&self) -> Option<Level> {
        Level::new(self.0[LEVEL] as u8).filter(|&level| level != Level::FULL)
    }

    pub fn quiescence(&self) -> u8 {
        self.0[QUIESCENCE] as u8
    }

    pub fn table_megabytes(&self) -> usize {
        self.0[TABLE].into()
    }

    pub fn helper_threads(&self) -> usize {
        match self.0[HELPERS] {
            AUTO_THREADS => std::thread::available_parallelism().map_or(0, |cores| cores.get() - 1),
            helpers => helpers.into(),
        }
    }

    pub fn reports(&self) -> bool {
        self.0[REPORT] == 1
    }

    /// `None` if it depends on the limit.
    pub fn search_kind(&self) -> Option<SearchKind> {
        SEARCH_KINDS[usize::from(self.0[SEARCH])]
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
            Values::Threads => {
                let [value, default] = both.map(|threads| match threads as u16 {
                    0 => "None".to_owned(),
                    AUTO_THREADS => "Auto".to_owned(),
                    threads => threads.to_string(),
                });
                format!("{name};enum;{value};{default};Auto;None")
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
            Values::Threads if text.eq_ignore_ascii_case("None") => return Ok(0),
            Values::Threads if text.eq_ignore_ascii_case("Auto") => return Ok(AUTO_THREADS),
            Values::Threads => {
                return text
                    .parse()
                    .map_err(|_| format!("{name} must be None, Auto or a number"));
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
