//! `hivetune eval`

use std::collections::hash_map::{Entry, HashMap};
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::Context;
use serde::Serialize;

use super::player::{DataFolder, Models, NamedPlayer};
use super::{set_choice::SetChoice, usage};
use crate::arena::OwnSearch;
use crate::eval::{FeatureSet, Model, Weights};
use crate::formats::lines::{LineError, Lines};
use crate::hive::{Board, Color, GameType};

/// Score positions: game strings on stdin, one result a line on stdout
///
/// A score is from White's side, in the units of the weights. Blank lines and # comments are
/// skipped. A line that cannot be scored gives `error`, so that results stay in step with the input.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune records games/ | hivetune eval --weights champion.json --json
  hivetune eval --features terms.toml --json < positions.txt")]
pub struct Args {
    /// A weights file (JSON, Mzinga config or profile, CSV), or champion, hand, run:ID or individual:ID
    #[arg(long, value_name = "PLAYER", default_value = "champion")]
    weights: String,
    /// Print a JSON object a line, with the phase, each piece's coordinates and metrics, each
    /// feature's value for both sides, and a network's inputs
    #[arg(long)]
    json: bool,
    /// Give the values of this set or feature file, and not of the weights' own. It implies --json
    #[arg(long, value_name = "SET|FILE")]
    features: Option<SetChoice>,
    #[command(flatten)]
    folder: DataFolder,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let set = SetChoice::open_if_any(&args.features)?;
    let as_json = args.json || set.is_some();
    let named = NamedPlayer::find(&args.weights, &args.folder.data)?;
    let search = named.spec().own_search;
    let models = named.into_models()?;
    if search != OwnSearch::default() {
        return Err(usage(format!(
            "--weights: eval does not search, so it has no use for{search}; `hivetune analyze` does"
        )));
    }
    let mut player = Player {
        models,
        by_game_type: HashMap::new(),
    };
    let mut lines = Lines::new(io::stdin().lock());
    let mut out = BufWriter::with_capacity(64 * 1024, io::stdout().lock());
    let mut failures = 0;
    while let Some(line) = lines.next() {
        let position = match line {
            Ok(line) if line.trim().is_empty() || line.trim_start().starts_with('#') => None,
            Ok(line) => Some(player.read(&line)),
            Err(error @ LineError::TooLong) => Some(Err(error.into())),
            Err(LineError::Io(error)) => return Err(error).context("cannot read stdin"),
        };
        match position {
            Some(Ok((board, model))) if as_json => {
                write_json(&mut out, &board, model, set.clone())?
            }
            Some(Ok((board, model))) => writeln!(out, "{}", model.score(&board))?,
            Some(Err(error)) => {
                failures += 1;
                let message = format!("line {}: {error}", lines.number());
                eprintln!("error: {message}");
                if as_json {
                    writeln!(out, "{}", serde_json::json!({"error": message}))?;
                } else {
                    writeln!(out, "error")?;
                }
            }
            None => {}
        }
        // A program that waits for each answer gets it at once; a file is answered in batches.
        if !lines.is_ready() {
            out.flush()?;
        }
    }
    out.flush()?;
    anyhow::ensure!(failures == 0, "{failures} of the lines could not be scored");
    Ok(())
}

struct Player {
    models: Models,
    by_game_type: HashMap<GameType, Model>,
}

impl Player {
    /// The position on a line, and the model for its game type.
    fn read(&mut self, line: &str) -> anyhow::Result<(Board, &Model)> {
        let board: Board = line.trim().trim_matches('"').parse()?;
        let model = match self.by_game_type.entry(board.game_type()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(self.models.for_game(board.game_type())?),
        };
        Ok((board, model))
    }
}

/// Written by hand because it is most of the command's work. No name needs escaping.
fn write_json(
    out: &mut impl Write,
    board: &Board,
    model: &Model,
    set: Option<FeatureSet>,
) -> io::Result<()> {
    // JSON has no infinity, so a won game gets the largest number there is.
    let score = model.score(board).clamp(f64::MIN, f64::MAX);
    write!(out, "{{\"score\":{score:?},\"metrics\":")?;
    let (metrics, pieces) = (board.metrics(), board.game_type().pieces());
    write_object(out, pieces.map(|piece| (piece, metrics.of(piece))))?;
    let zero = Weights::zero(set.unwrap_or(model.set()));
    let terms = zero.terms(board);
    out.write_all(b",\"features\":")?;
    write_object(
        out,
        terms.iter().map(|term| (&term.feature.name, term.value)),
    )?;
    for (side, name) in ["white", "black"].into_iter().enumerate() {
        write!(out, ",\"{name}\":")?;
        write_object(
            out,
            terms
                .iter()
                .map(|term| (&term.feature.name, term.counts[side])),
        )?;
    }
    let turn = ["white", "black"][board.turn().index()];
    write!(
        out,
        ",\"turn\":\"{turn}\",\"phase\":{:?},\"coordinates\":",
        board.start_share()
    )?;
    let places = board.layout().into_iter();
    write_object(
        out,
        places.map(|placed| {
            (
                placed.piece,
                [placed.hex.q, placed.hex.r, placed.level.into()],
            )
        }),
    )?;
    if model.network.is_some() {
        let inputs = model
            .explain(board)
            .map(|explanation| explanation.inputs)
            .unwrap_or_default();
        let [white, black] = inputs.map(|all| {
            all.iter()
                .map(|(_, input)| input.index())
                .collect::<Vec<_>>()
        });
        let network = serde_json::json!({
            "white_to_move": board.turn() == Color::White,
            "start_share": board.start_share(),
            "white": white,
            "black": black,
        });
        write!(out, ",\"network\":{network}")?;
    }
    out.write_all(b"}\n")
}

fn write_object(
    out: &mut impl Write,
    entries: impl Iterator<Item = (impl Display, impl Serialize)>,
) -> io::Result<()> {
    out.write_all(b"{")?;
    let mut opening = "\"";
    for (name, value) in entries {
        write!(out, "{}{name}\":", std::mem::replace(&mut opening, ",\""))?;
        serde_json::to_writer(&mut *out, &value)?;
    }
    out.write_all(b"}")
}
