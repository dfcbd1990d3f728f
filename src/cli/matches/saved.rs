//! The file that `--save` fills.

use std::path::Path;

use crate::arena::{Limit, Player, time_control_tags};
use crate::cli::output::{self, Inputs};
use crate::contest::MatchSettings;
use crate::formats::records::{GameFormat, GameWriter, Record};
use crate::hive::Board;
use crate::store::{ContestId, MatchRow, Reader, query::GameRow};

const PAIRS_READ_AT_A_TIME: u32 = 250;

pub struct SavedGames {
    writer: GameWriter,
    pairs: u32,
    /// Of the match's players, in their order.
    limits: Vec<Limit>,
}

impl SavedGames {
    pub fn create(path: &Path, inputs: &Inputs) -> anyhow::Result<Self> {
        output::check_games(path, inputs)?;
        Ok(Self {
            writer: GameWriter::create(path, GameFormat::for_path(path))?,
            pairs: 0,
            limits: Vec::new(),
        })
    }

    pub fn note_players(&mut self, players: &[Player]) {
        self.limits = players.iter().map(|player| player.search.limit).collect();
    }

    /// Adds the games of the match that it lacks, those of earlier commands too.
    pub async fn catch_up(&mut self, reader: &Reader, row: &MatchRow) -> anyhow::Result<()> {
        let stored = (row.games / 2) as u32;
        while self.pairs < stored {
            let end = stored.min(self.pairs + PAIRS_READ_AT_A_TIME);
            for game in reader.games_of_pairs(row.id, self.pairs..end).await? {
                self.writer
                    .add(&record(&row.settings, &self.limits, game)?)?;
            }
            self.pairs = end;
        }
        Ok(())
    }

    /// The games of a match that broke off do not replace a file that is there.
    pub fn finish(self, is_complete: bool) -> anyhow::Result<()> {
        if is_complete {
            return Ok(self.writer.finish()?);
        }
        let path = self.writer.finish_part()?;
        tracing::info!("the games so far are in {}", path.display());
        Ok(())
    }
}

fn record(settings: &MatchSettings, limits: &[Limit], game: GameRow) -> anyhow::Result<Record> {
    let board = Board::from_moves(settings.game_type, game.moves.unwrap_or_default())?;
    let termination = match game.fault {
        Some(fault) => format!("forfeit, {fault}"),
        None => game.ending.name().replace('_', " "),
    };
    let (pair, _) = ContestId::place_of_game(game.id);
    let round = pair as usize / settings.meetings().len() + 1;
    let tags = [
        ("Event", format!("hivetune match, {}", settings.search)),
        ("Round", round.to_string()),
        ("White", game.white.name),
        ("Black", game.black.name),
    ];
    let mut record = Record::finished(board, game.outcome.into(), termination);
    record.tags = tags.map(|(name, value)| (name.to_owned(), value)).into();
    if let Some(places) = game.places {
        record.tags.extend(time_control_tags(
            places.map(|place| limits[place as usize]),
        ));
    }
    Ok(record)
}
