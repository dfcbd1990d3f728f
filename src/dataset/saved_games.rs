//! Reads the games of an `.npz` file back, with their search scores, so that they serve again.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, ensure};
use zip::{ZipArchive, read::ZipFile};

use super::{csv, npy::Items};
use crate::fit::{FORCED_SCORE, TrainingGame};
use crate::hive::{Board, GameType, Outcome};
use crate::search::SearchScore;

type Array<'a> = Items<ZipFile<'a, File>>;

pub fn is_npz(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("npz"))
}

/// Whether it is CSV with a row for each position, which must not be taken for a list of games.
pub fn is_csv_of_positions(path: &Path) -> bool {
    let header = csv::COLUMNS.join(",");
    let mut start = vec![0; header.len()];
    let mut read = || File::open(path)?.read_exact(&mut start);
    path.is_file() && read().is_ok() && start == header.as_bytes()
}

/// Hands over one game at a time, until `take` has had enough.
pub fn read_games(
    path: &Path,
    mut take: impl FnMut(GameType, TrainingGame) -> ControlFlow<()>,
) -> anyhow::Result<()> {
    // The arrays are read side by side, so each needs its own place in the file.
    let open = || anyhow::Ok(ZipArchive::new(File::open(path)?)?);
    let [a, b, c, d, e] = &mut [open()?, open()?, open()?, open()?, open()?];
    let mut strings = array(a, "games", "|S")?;
    let mut positions = Positions {
        game: array(b, "game", "<u4")?,
        ply: array(c, "ply", "<u2")?,
        score: array(d, "score", "<f4")?,
        in_elo: array(e, "score_in_elo", "|b1")?,
    };

    let (mut number, mut next) = (0, positions.next()?);
    while let Some(string) = strings.next()? {
        let (game_type, mut game) = parse_game(string).with_context(|| format!("game {number}"))?;
        while let Some(position) = next.take_if(|position| position.game == number) {
            position.add_to(&mut game)?;
            next = positions.next()?;
        }
        if game.scores.iter().all(|&score| score == SearchScore::NONE) {
            game.scores.clear();
        }
        if take(game_type, game).is_break() {
            return Ok(());
        }
        number += 1;
    }
    ensure!(
        next.is_none(),
        "the positions are not in the order of their games"
    );
    Ok(())
}

fn array<'a>(
    archive: &'a mut ZipArchive<File>,
    name: &str,
    kind: &str,
) -> anyhow::Result<Array<'a>> {
    let file = archive.by_name(&format!("{name}.npy"));
    let file = file.with_context(|| format!("it lacks the array {name}, which selfplay writes"))?;
    Items::open(file, kind).with_context(|| format!("the array {name}"))
}

/// The game has no position to learn from yet: all of it counts as its opening.
fn parse_game(padded: &[u8]) -> anyhow::Result<(GameType, TrainingGame)> {
    let text = str::from_utf8(padded)?.trim_end_matches('\0');
    let board: Board = text.parse()?;
    // The state may be a result that is not on the board, such as a resignation.
    let state = text.split(';').nth(1).unwrap_or_default();
    let outcomes = [Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw];
    let game = TrainingGame {
        moves: board.moves().collect(),
        opening_plies: board.ply(),
        left_out: Vec::new(),
        scores: vec![SearchScore::NONE; board.ply() as usize],
        in_elo: [false; 2],
        outcome: outcomes.into_iter().find(|it| it.to_string() == state),
    };
    Ok((board.game_type(), game))
}

struct Positions<'a> {
    game: Array<'a>,
    ply: Array<'a>,
    score: Array<'a>,
    in_elo: Array<'a>,
}

struct Position {
    game: u32,
    ply: u16,
    /// From White's side.
    score: f32,
    in_elo: bool,
}

impl Positions<'_> {
    fn next(&mut self) -> anyhow::Result<Option<Position>> {
        let Some(game) = self.game.next()? else {
            return Ok(None);
        };
        let too_short = "the arrays differ in length";
        Ok(Some(Position {
            game: u32::from_le_bytes(game.try_into()?),
            ply: u16::from_le_bytes(self.ply.next()?.context(too_short)?.try_into()?),
            score: f32::from_le_bytes(self.score.next()?.context(too_short)?.try_into()?),
            in_elo: self.in_elo.next()?.context(too_short)? != [0],
        }))
    }
}

impl Position {
    fn add_to(&self, game: &mut TrainingGame) -> anyhow::Result<()> {
        let ply = usize::from(self.ply);
        ensure!(
            ply < game.moves.len(),
            "game {} has no ply {ply}",
            self.game
        );
        let for_white = match self.score.abs() >= FORCED_SCORE {
            true => f64::from(self.score) * f64::INFINITY,
            false => f64::from(self.score),
        };
        if !for_white.is_nan() {
            game.scores[ply] = SearchScore::new([for_white, -for_white][ply % 2]);
        }
        game.in_elo[ply % 2] = self.in_elo;
        game.opening_plies = game.opening_plies.min(self.ply.into());
        Ok(())
    }
}
