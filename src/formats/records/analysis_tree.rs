//! The analyses that hivegame.com saves: a tree of moves, as JSON. Its main line is the game.

use std::collections::HashMap;

use serde::Deserialize;

use super::notation::game_type_of;
use super::replay::Replay;
use super::state::Stated;
use super::{Line, Parsed, Problem};
use crate::formats::text::{self, MEGABYTE, excerpt};
use crate::hive::GameType;

const FORMAT: &str = "hive-analysis";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 16 * MEGABYTE;

#[derive(Deserialize)]
struct Document {
    format: Option<String>,
    version: Option<u32>,
    game_type: Option<String>,
    root_id: Option<i64>,
    #[serde(default)]
    nodes: Vec<Node>,
    /// Where the files from before the format had a name keep their nodes.
    tree: Option<Tree>,
}

#[derive(Deserialize)]
struct Tree {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    #[serde(alias = "node_id")]
    id: i64,
    parent: Option<i64>,
    /// The first continues the main line.
    #[serde(default)]
    children: Vec<i64>,
    #[serde(alias = "value")]
    move_delta: Option<Step>,
}

#[derive(Deserialize)]
struct Step {
    piece: String,
    position: String,
}

/// Whether a JSON object begins on `line`. A comment of PGN has no quote after its brace.
pub(super) fn begins(line: &str, next_line: &str) -> bool {
    match line.strip_prefix('{').map(str::trim_start) {
        Some("") => next_line.trim_start().starts_with('"'),
        Some(rest) => rest.starts_with('"'),
        None => false,
    }
}

/// None if the JSON is something else. `game_type` serves an analysis that names none.
pub(super) fn read(
    lines: impl Iterator<Item = Line>,
    game_type: Option<GameType>,
) -> Option<Result<Parsed, Problem>> {
    let mut json = String::new();
    for (_, line) in lines {
        json.extend([&line, "\n"]);
        if json.len() as u64 > MAX_BYTES {
            let limit = text::size(MAX_BYTES);
            return Some(Err(format!("larger than the limit of {limit} for JSON")));
        }
    }
    // By its words, so that an analysis that is cut short is reported as that.
    let is_analysis = json.contains(FORMAT) || json.contains("\"node_id\"");
    is_analysis.then(|| parse(&json, game_type))
}

fn parse(json: &str, given: Option<GameType>) -> Result<Parsed, Problem> {
    let document: Document = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let nodes = match (&document.tree, document.format.as_deref(), document.version) {
        (_, Some(FORMAT), Some(VERSION)) => &document.nodes,
        (Some(tree), None, None) => &tree.nodes,
        _ => return Err(format!("only version {VERSION} of {FORMAT} is known")),
    };
    let moves = main_line(nodes, document.root_id)?;
    let game_type = match &document.game_type {
        Some(name) => parse_game_type(name)?,
        None => given.unwrap_or_else(|| game_type_of(moves.iter().map(String::as_str))),
    };
    let mut replay = Replay::new(game_type);
    for text in &moves {
        replay.play(text)?;
    }
    Ok(replay.finish(Stated::default()))
}

fn main_line(nodes: &[Node], root: Option<i64>) -> Result<Vec<String>, Problem> {
    let orphan = nodes.iter().find(|node| node.parent.is_none());
    let mut next = root.or(orphan.map(|node| node.id));
    if next.is_none() {
        return Err("the analysis has no root node".to_owned());
    }
    let mut unvisited: HashMap<i64, &Node> = nodes.iter().map(|node| (node.id, node)).collect();
    let (mut moves, mut is_root) = (Vec::new(), true);
    while let Some(id) = next {
        let node = unvisited
            .remove(&id)
            .ok_or_else(|| format!("node {id} is missing, or follows itself"))?;
        match &node.move_delta {
            Some(step) => moves.push(format!("{} {}", step.piece, step.position)),
            None if is_root => {}
            None => return Err(format!("node {id} has no move")),
        }
        (next, is_root) = (node.children.first().copied(), false);
    }
    Ok(moves)
}

/// The site names a game type by its expansions alone, as in `MLP`.
fn parse_game_type(name: &str) -> Result<GameType, Problem> {
    let parsed = name.parse().or_else(|_| format!("Base+{name}").parse());
    parsed.map_err(|_| format!("game_type: \"{}\" is not a game type", excerpt(name)))
}
