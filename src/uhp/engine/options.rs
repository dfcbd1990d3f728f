//! The engine's options. They have Mzinga's names, so that one setting serves both engines.

use crate::search::MAX_QUIESCENCE;

struct Integer {
    name: &'static str,
    default: u16,
    min: u16,
    max: u16,
}

const QUIESCENCE: usize = 0;
const TABLE: usize = 1;
const OPTIONS: [Integer; 2] = [
    Integer {
        name: "QuiescentSearchMaxDepth",
        default: 2,
        min: 0,
        max: MAX_QUIESCENCE as u16,
    },
    Integer {
        name: "TranspositionTableSizeMB",
        default: 16,
        min: 1,
        max: 1024,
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
                let Integer { name, min, max, .. } = OPTIONS[index];
                let value = (value.parse().ok()).filter(|value| (min..=max).contains(value));
                self.0[index] = value.ok_or(format!("{name} must be from {min} to {max}"))?;
                Ok(self.describe(index))
            }
            _ => Err("expected options, options get NAME or options set NAME VALUE".into()),
        }
    }

    fn describe(&self, index: usize) -> String {
        let Integer {
            name,
            default,
            min,
            max,
        } = OPTIONS[index];
        format!("{name};int;{};{default};{min};{max}", self.0[index])
    }
}

fn find(name: &str) -> Result<usize, String> {
    let found = (OPTIONS.iter()).position(|option| option.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| format!("there is no option {name}"))
}
