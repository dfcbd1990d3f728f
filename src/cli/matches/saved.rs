//! The file that `--save` fills.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::arena::{Game, Search};
use crate::formats::atomic::AtomicFile;
use crate::formats::records::Record;
use crate::hive::{Board, GameType};

pub struct SavedGames {
    file: AtomicFile,
    path: PathBuf,
}

impl SavedGames {
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        Ok(Self {
            file: AtomicFile::create(path)?,
            path: path.to_owned(),
        })
    }

    pub fn add(
        &mut self,
        game: &Game,
        game_type: GameType,
        search: Search,
        [white, black]: [&str; 2],
        round: usize,
    ) -> anyhow::Result<()> {
        let board = Board::from_moves(game_type, game.moves.iter().copied())?;
        let is_pgn = self
            .path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
        let text = if is_pgn {
            let termination = match game.ending.fault() {
                Some(fault) => format!("forfeit, {fault}"),
                None => game.ending.name().replace('_', " "),
            };
            let tags = [
                ("Event", format!("hivetune match, {search}")),
                ("Round", round.to_string()),
                ("White", white.to_owned()),
                ("Black", black.to_owned()),
                ("Termination", termination),
            ];
            let tags = tags.map(|(name, value)| (name.to_owned(), value)).into();
            Record {
                board,
                result: Some(game.outcome),
                tags,
            }
            .to_pgn()
        } else {
            format!("{board}\n")
        };
        let written = self.file.write_all(text.as_bytes());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn finish(self) -> anyhow::Result<()> {
        Ok(self.file.commit()?)
    }
}
