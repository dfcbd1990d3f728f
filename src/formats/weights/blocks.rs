//! The blocks of weights that Mzinga's engine configs and Trainer profiles share.

use super::convert::convert;
use super::export::{Export, ExportError};
use super::xml::{self, Element};
use super::{Problem, names};
use crate::eval::{FeatureSet, Weight, Weights};
use crate::formats::text::excerpt;
use crate::hive::GameType;

pub(super) const START: &str = "StartMetricWeights";
pub(super) const END: &str = "EndMetricWeights";
/// The older spelling, from before start and end could differ.
pub(super) const BOTH: &str = "MetricWeights";

pub(super) struct Block {
    pub game_type: Option<GameType>,
    pub is_start: bool,
    pub is_end: bool,
    /// One for each feature of the `mzinga` set.
    pub values: Vec<f64>,
}

pub(super) fn is_block(element: &Element) -> bool {
    [START, END, BOTH].iter().any(|name| element.is(name))
}

/// Every block at or below `element`, in the order of the file.
pub(super) fn read(element: &Element) -> Result<Vec<Block>, Problem> {
    if is_block(element) {
        return Ok(vec![Block {
            game_type: game_type(element)?,
            is_start: !element.is(END),
            is_end: !element.is(START),
            values: values(element)?,
        }]);
    }
    let mut blocks = Vec::new();
    for child in &element.children {
        if child.name.contains('.') && child.name.ends_with("Weight") {
            let name = excerpt(&element.name);
            return Err(element.problem(format!(
                "<{name}> holds weights, but is not <{START}>, <{END}> or <{BOTH}>"
            )));
        }
        blocks.extend(read(child)?);
    }
    Ok(blocks)
}

pub(super) fn game_type(block: &Element) -> Result<Option<GameType>, Problem> {
    let name = block.attribute("GameType");
    if let (None, Some((other, _))) = (name, block.attributes.first()) {
        let other = excerpt(other);
        return Err(block.problem(format!("unknown attribute {other}; did you mean GameType?")));
    }
    let game_type = name.map(str::parse).transpose();
    game_type.map_err(|error| block.problem(format!("GameType: {error}")))
}

/// As in Mzinga, a key is its last two dotted parts, and repeats add up.
fn values(block: &Element) -> Result<Vec<f64>, Problem> {
    let set = FeatureSet::Mzinga;
    let mut values = vec![0.0; set.features().len()];
    for entry in &block.children {
        let name = entry.name.as_str();
        let key = (name.rmatch_indices('.').nth(1)).map_or(name, |(dot, _)| &name[dot + 1..]);
        let index = names::find(&set, key)
            .or_else(|_| names::find(&set, name))
            .map_err(|problem| entry.problem(problem))?;
        let text = entry.text.trim();
        let value: f64 = text
            .parse()
            .map_err(|_| entry.problem(format!("{key}: \"{}\" is not a number", excerpt(text))))?;
        values[index] =
            names::checked(key, values[index] + value).map_err(|problem| entry.problem(problem))?;
    }
    Ok(values)
}

/// A missing block weighs 0.
pub(super) fn join(start: Option<&Block>, end: Option<&Block>) -> Weights {
    let mut weights = Weights::zero(FeatureSet::Mzinga);
    for index in 0..weights.values().len() {
        let [start, end] = [start, end].map(|block| block.map_or(0.0, |block| block.values[index]));
        weights.put(index, Weight { start, end });
    }
    weights
}

/// A start and an end block, every line after `indent`. They are labelled if a `label` is given.
///
/// Mzinga's reader skips an element that directly follows a weight, so the line breaks matter.
pub(super) fn write(
    export: &Export,
    label: Option<GameType>,
    indent: &str,
) -> Result<String, ExportError> {
    let weights = convert(export.values, FeatureSet::Mzinga).map_err(ExportError::NotForMzinga)?;
    let in_mzinga = Export {
        values: &weights,
        game_type: label.unwrap_or(export.game_type),
        ..*export
    };
    let attribute = label.map_or(String::new(), |label| format!(" GameType=\"{label}\""));
    let mut text = String::new();
    for name in [START, END] {
        text += &format!("{indent}<{name}{attribute}>\n");
        if name == START {
            text += &format!("{indent}  <!-- {} -->\n", comment(export));
        }
        for (feature, weight) in in_mzinga.entries() {
            let value = if name == START {
                weight.start
            } else {
                weight.end
            };
            if value != 0.0 {
                text += &format!("{indent}  <{0}>{value:?}</{0}>\n", feature.name);
            }
        }
        text += &format!("{indent}</{name}>\n");
    }
    Ok(text)
}

/// A comment cannot hold two hyphens in a row, and only ASCII suits a config in any encoding.
/// JSON has another spelling for both.
fn comment(export: &Export) -> String {
    let provenance = xml::legal(&export.provenance.to_json().to_string());
    let mut comment = format!("hivetune, for {}: ", export.game_type);
    for unit in provenance.replace("--", "-\\u002d").encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => comment.push(byte.into()),
            _ => comment += &format!("\\u{unit:04x}"),
        }
    }
    comment
}
