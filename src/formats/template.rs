//! Text with placeholders, such as `{Queen}`. Braces around anything else are left alone.

use std::path::Path;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::text::{self, MEGABYTE, ReadError};

pub const MAX_TEMPLATE_BYTES: u64 = MEGABYTE;
/// The placeholder for all values.
pub const PARAMS: &str = "params";
/// The placeholder for the path of a filled-in template.
pub const FILE: &str = "file";

const LONGEST_NAME: usize = 100;

/// How `{params}` is written.
// This is a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ParamsConfig)]
pub struct Params {
    /// How one parameter is written in `{params}`, with `{name}` and `{value}`.
    pub each: String,
    /// What stands between two parameters in `{params}`. With a space, an argument that is
    /// just `{params}` becomes many arguments.
    pub join: String,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            each: "{name}:{value}".to_owned(),
            join: ",".to_owned(),
        }
    }
}

impl Params {
    pub fn write(&self, values: &[(String, String)]) -> String {
        let each = |(name, value): &(String, String)| fill_one(&self.each, name, value);
        let written: Vec<String> = values.iter().map(each).collect();
        written.join(&self.join)
    }
}

/// The file as it is, with its byte order mark and its line endings, which its engine may need.
pub fn read(path: &Path) -> Result<String, ReadError> {
    let bytes = text::read_bytes(path, MAX_TEMPLATE_BYTES)?;
    String::from_utf8(bytes).map_err(|_| ReadError::TemplateEncoding {
        path: path.to_owned(),
    })
}

/// Fills in `{name}` and `{value}`.
pub fn fill_one(text: &str, name: &str, value: &str) -> String {
    fill(text, |placeholder| match placeholder {
        "name" => Some(name),
        "value" => Some(value),
        _ => None,
    })
}

/// Whether a name is safe in any argument or file: it can be no flag, path or separator.
pub fn is_plain_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(is_in_a_name)
        && !name.contains("..")
}

pub(super) fn is_in_a_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.-[]".contains(character)
}

/// Replaces each placeholder that `value_of` knows. What it puts in is not looked at again.
pub fn fill<T: AsRef<str>>(text: &str, mut value_of: impl FnMut(&str) -> Option<T>) -> String {
    let (mut filled, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, name, after)) = next_placeholder(rest) {
        filled += before;
        match value_of(name) {
            Some(value) => filled += value.as_ref(),
            None => filled.extend(["{", name, "}"]),
        }
        rest = after;
    }
    filled + rest
}

/// The text before the first plain name in braces, that name, and the text after it.
pub(super) fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('{').find_map(|(open, _)| {
        let inside = &text[open + 1..];
        let (name, rest) = inside.split_at(inside.find(|c| !is_in_a_name(c))?);
        let after = rest.strip_prefix('}').filter(|_| is_plain_name(name))?;
        Some((&text[..open], name, after))
    })
}

/// The plain names that stand in braces.
pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(next_placeholder(text), |&(_, _, rest)| {
        next_placeholder(rest)
    })
    .map(|(_, name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_in_braces_are_replaced() {
        let value_of = |name: &str| (name == "A").then_some("{A}1");
        let filled = fill("{\"a\": {A}, {{A}} {a} { A } {} {A", value_of);
        assert_eq!(filled, "{\"a\": {A}1, {{A}1} {a} { A } {} {A");
    }
}
