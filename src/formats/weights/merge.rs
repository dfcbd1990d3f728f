//! Puts one game type's weights into an existing Mzinga config, and leaves the rest as it is.

use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::blocks::{self, BOTH, END, START};
use super::config::{BLOCK_INDENT, NULL_WINDOW};
use super::export::{Export, ExportError};
use super::xml::Element;
use super::{Problem, xml};
use crate::formats::text::BYTE_ORDER_MARK;
use crate::hive::GameType;

/// What becomes of Base blocks that only repeat earlier weights of the game type.
#[derive(Clone, Copy, PartialEq)]
pub enum Fallback {
    Keep,
    Renew,
}

/// A config with new weights in it.
pub struct Merged {
    pub bytes: Vec<u8>,
    /// What the user should know about its options.
    pub remark: Option<String>,
}

impl From<String> for Merged {
    fn from(text: String) -> Self {
        Self {
            bytes: text.into_bytes(),
            remark: None,
        }
    }
}

/// The new contents of the config at `path`, in the encoding and line endings of the `old`.
pub(super) fn merge(
    export: &Export,
    path: &Path,
    old: &[u8],
    fallback: Fallback,
) -> Result<Merged, ExportError> {
    let own = blocks::write(export, Some(export.game_type), BLOCK_INDENT)?;
    let base = blocks::write(export, Some(GameType::BASE), BLOCK_INDENT)?;
    let refuse = |problem| {
        let path = path.to_owned();
        ExportError::NotAConfig { path, problem }
    };
    // A byte order mark overrides this encoding. It has a character for every byte, so a file
    // without a mark gets its bytes back whatever they mean, and the new blocks are ASCII.
    let (old, encoding, is_damaged) = WINDOWS_1252.decode(old);
    if is_damaged {
        let name = encoding.name();
        return Err(refuse(format!(
            "it is marked as {name}, but has bytes that are not"
        )));
    }
    let mut merged = splice(&old, export.game_type, &own, &base).map_err(refuse)?;
    if fallback == Fallback::Renew
        && provenance(&merged, GameType::BASE, export.game_type).is_some()
    {
        merged = splice(&merged, GameType::BASE, &base, &base).map_err(refuse)?;
    }
    let remark = turn_off_null_window(&mut merged).map_err(refuse)?;
    if encoding != WINDOWS_1252 {
        merged.insert(0, BYTE_ORDER_MARK);
    }
    Ok(Merged {
        bytes: encode(&merged, encoding),
        remark,
    })
}

/// The provenance that an export has left in the start block for `label`, if that export was
/// for `game_type`.
pub(super) fn provenance(
    config: &str,
    label: GameType,
    game_type: GameType,
) -> Option<serde_json::Value> {
    let root = xml::parse(config).ok()?;
    let block = root.find("GameAI")?.children.iter().rfind(|block| {
        block.is(START) && blocks::game_type(block).is_ok_and(|found| found == Some(label))
    })?;
    let opening = format!("<!-- hivetune, for {game_type}: ");
    let (_, comment) = config[block.inner.clone()].split_once(&opening)?;
    serde_json::from_str(comment.split_once("-->")?.0).ok()
}

fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn game_ai(root: &Element) -> Result<&Element, Problem> {
    Ok(root.find("GameAI").ok_or("there is no <GameAI>")?)
}

/// Mzinga's default suits the weights that it ships, and not ours. A user's own choice stands.
fn turn_off_null_window(config: &mut String) -> Result<Option<String>, Problem> {
    let root = xml::parse(config)?;
    let game_ai = game_ai(&root)?;
    let why = "hivetune tunes weights for a search without it";
    match game_ai.child(NULL_WINDOW) {
        Some(option) if option.text.trim().eq_ignore_ascii_case("false") => Ok(None),
        Some(_) => Ok(Some(format!(
            "its own {NULL_WINDOW} is kept, but {why}; set it to False for their full strength"
        ))),
        None => {
            let newline = newline_of(config);
            let option = format!("{newline}{BLOCK_INDENT}<{NULL_WINDOW}>False</{NULL_WINDOW}>");
            let end = config[..game_ai.inner.end].trim_ascii_end().len();
            // Mzinga's reader skips what directly follows an option.
            let space = if end == game_ai.inner.end {
                newline
            } else {
                ""
            };
            config.insert_str(end, &(option + space));
            Ok(Some(format!("{NULL_WINDOW} is now False, because {why}")))
        }
    }
}

fn splice(old: &str, game_type: GameType, own: &str, base: &str) -> Result<String, Problem> {
    let root = xml::parse(old)?;
    let game_ai = game_ai(&root)?;
    let newline = newline_of(old);
    let on_new_line = |blocks: &str| format!("\n{}", blocks.trim_end()).replace('\n', newline);
    // Where the white space that leads up to `position` begins.
    let before = |position: usize| old[..position].trim_ascii_end().len();

    let mut own = Some(own);
    let mut has_base = game_type == GameType::BASE;
    let (mut inside, mut copied) = (String::new(), game_ai.inner.start);
    for block in game_ai
        .children
        .iter()
        .filter(|child| blocks::is_block(child))
    {
        // Mzinga takes a block without a game type for Base.
        let label = blocks::game_type(block)?.unwrap_or(GameType::BASE);
        has_base |= label == GameType::BASE;
        let replacement = if label == game_type {
            own.take().map(on_new_line).unwrap_or_default()
        } else if block.is(BOTH) {
            // Mzinga 0.16 ignores the whole of a config that has a block in the older spelling.
            let weights = &old[block.inner.clone()];
            let copy = |name| {
                format!("{newline}{BLOCK_INDENT}<{name} GameType=\"{label}\">{weights}</{name}>")
            };
            copy(START) + &copy(END)
        } else {
            continue;
        };
        inside += &old[copied..before(block.outer.start)];
        inside += &replacement;
        copied = block.outer.end;
    }
    let end = before(game_ai.inner.end);
    inside += &old[copied..end];
    let missing = [(!has_base).then_some(base), own];
    inside.extend(missing.into_iter().flatten().map(on_new_line));

    let (head, tail) = (&old[..game_ai.inner.start], &old[end..]);
    Ok(match head.strip_suffix("/>") {
        Some(head) => format!("{head}>{inside}{newline}</{}>{tail}", game_ai.name),
        None => format!("{head}{inside}{tail}"),
    })
}

fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}
