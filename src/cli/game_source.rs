//! Where `fit`, `worth` and `selfplay` get their games: files, a data folder, or self-play.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use tokio::runtime::Runtime;

use super::{RunChoice, open_reader, teaching};
use crate::{
    arena::{Player, Search},
    dataset::{self, Teacher},
    fit::{self, TrainingGame},
    formats::{self, records},
    hive::{Board, GameType},
    store::{Reader, query::Recent, query::RunRow},
};

/// A game of self-play that gets this long is cut off. Few positions after that teach anything.
pub const SELF_PLAY_PLIES: u32 = 120;
/// For games that are played only to be fitted to, where more games matter most.
const TEACHING_SEARCH: Search = Search::depth(1, 2);

#[derive(clap::Args)]
pub struct GameSource {
    /// Game records: SGF, PGN, game strings or lists of moves, in files, zip archives or folders,
    /// or - for stdin; or .npz files from selfplay
    #[arg(value_name = "FILE", conflicts_with = "run")]
    records: Vec<PathBuf>,
    /// The folder with the database
    #[arg(long, env = "HIVETUNE_DATA", value_name = "DIR", default_value = super::serve::DEFAULT_DATA)]
    data: PathBuf,
    /// The stored tournament games of this run
    #[arg(long, value_name = "ID|latest")]
    run: Option<RunChoice>,
    /// Only games of this type. It is also the type of any records that name none
    /// [default: that of --run, or else Base+MLP]
    #[arg(long, value_name = "T")]
    game_type: Option<GameType>,
}

impl GameSource {
    pub fn has_files(&self) -> bool {
        !self.records.is_empty()
    }

    /// Every file that the games are read from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.records
            .iter()
            .flat_map(|path| records::files_in(path))
            .collect()
    }

    /// Whether files or a run were named.
    pub fn is_named(&self) -> bool {
        self.has_files() || self.run.is_some()
    }

    /// The files or the run, as they were named.
    pub fn in_words(&self) -> String {
        format!("{:?} {:?}", self.records, self.run)
    }

    pub fn data_folder(&self) -> &Path {
        &self.data
    }

    /// Whether the user has said which game is meant.
    pub fn has_game_type(&self) -> bool {
        self.game_type.is_some() || self.is_named()
    }

    pub fn has_data_folder(&self) -> bool {
        self.data.exists()
    }

    pub fn game_type(&self) -> anyhow::Result<GameType> {
        if self.game_type.is_some() || self.run.is_none() {
            return Ok(self.game_type.unwrap_or(GameType::MLP));
        }
        let (_, run) = Runtime::new()?.block_on(self.open())?;
        Ok(run.map_or(GameType::MLP, |run| run.game_type))
    }

    /// The first games of the files, or else the newest stored ones.
    pub fn read(&self, most: u32) -> anyhow::Result<(GameType, Vec<TrainingGame>)> {
        let game_type = self.game_type()?;
        if !self.has_files() {
            return Ok((
                game_type,
                Runtime::new()?.block_on(self.newest(game_type, most))?,
            ));
        }
        let (mut games, mut surplus) = (Vec::new(), 0_u64);
        self.each_of_files(game_type, |game| {
            if games.len() < most as usize {
                games.push(game);
            } else {
                surplus += 1;
            }
            ControlFlow::Continue(())
        })?;
        if surplus > 0 {
            tracing::warn!("left out {surplus} beyond --games");
        }
        Ok((game_type, games))
    }

    /// Hands over the games of the files, or of the run with the newest first, until `take` has
    /// had enough. Their moves are legal.
    pub fn each_game(
        &self,
        mut take: impl FnMut(TrainingGame) -> ControlFlow<()>,
    ) -> anyhow::Result<()> {
        let game_type = self.game_type()?;
        if self.has_files() {
            return self.each_of_files(game_type, take);
        }
        let runtime = Runtime::new()?;
        let (reader, run) = runtime.block_on(self.open())?;
        let (run, mut has_games) = (run.context("no run is named")?, false);
        for generation in (0..=run.generation + 1).rev() {
            let recent = Recent {
                run: Some(run.id),
                generations: Some((generation, generation)),
                ..Recent::new(game_type, fit::MOST_GAMES)
            };
            for game in runtime.block_on(reader.recent_games(recent))? {
                let replayed = Board::from_recorded_moves(game_type, game.moves.iter().copied());
                replayed.context("a stored game is damaged")?;
                has_games = true;
                if take(game).is_break() {
                    return Ok(());
                }
            }
        }
        ensure!(has_games, self.nothing_stored(game_type, Some(&run)));
        Ok(())
    }

    /// New games of `champion` against itself, with its search scores.
    pub fn play(
        &self,
        count: u32,
        seed: u64,
        workers: u32,
    ) -> anyhow::Result<(GameType, Vec<TrainingGame>)> {
        let game_type = self.game_type()?;
        let champion = Player {
            name: "champion".into(),
            agent: formats::load("champion", game_type)?.model.into(),
            search: TEACHING_SEARCH,
        };
        let teacher = Teacher::new(champion, game_type, SELF_PLAY_PLIES, seed)?;
        tracing::info!("champion plays {count} games of {game_type} to learn from");
        let mut games = Vec::new();
        teaching::new_games(&teacher, count as usize, workers, |played| {
            games.push(played.game)
        })?;
        Ok((game_type, games))
    }

    async fn open(&self) -> anyhow::Result<(Reader, Option<RunRow>)> {
        let reader = open_reader(&self.data).await?;
        let run = match self.run {
            Some(choice) => Some(choice.find(&reader, &self.data).await?),
            None => None,
        };
        Ok((reader, run))
    }

    async fn newest(&self, game_type: GameType, most: u32) -> anyhow::Result<Vec<TrainingGame>> {
        let (reader, run) = self.open().await?;
        let recent = Recent {
            run: run.as_ref().map(|run| run.id),
            ..Recent::new(game_type, most)
        };
        let games = reader.recent_games(recent).await?;
        ensure!(
            !games.is_empty(),
            self.nothing_stored(game_type, run.as_ref())
        );
        Ok(games)
    }

    fn nothing_stored(&self, game_type: GameType, run: Option<&RunRow>) -> String {
        let of_run = run.map_or(String::new(), |run| format!(" from run {}", run.id));
        format!(
            "{} has no tournament games of {game_type}{of_run} with their moves; \
             name another type with --game-type, or a run with --run",
            self.data.display()
        )
    }

    /// Hands over each game of the type as it is read, and says what was left out.
    fn each_of_files(
        &self,
        game_type: GameType,
        mut take: impl FnMut(TrainingGame) -> ControlFlow<()>,
    ) -> anyhow::Result<()> {
        let (mut used, mut other_type, mut unfinished, mut unread) = (0_u64, 0, 0, 0);
        let mut forfeited = 0;
        let mut flow = ControlFlow::Continue(());
        let mut offer = |its_type, game: Option<TrainingGame>| {
            match game {
                _ if flow.is_break() => {}
                _ if its_type != game_type => other_type += 1,
                None => unfinished += 1,
                Some(game) => (flow, used) = (take(game), used + 1),
            }
            flow
        };
        for path in &self.records {
            let name = path.display();
            if dataset::is_csv_of_positions(path) {
                bail!(
                    "{name} has positions and not games; give it to fit --table, or let selfplay write .npz"
                );
            }
            if dataset::is_npz(path) {
                let read = dataset::read_games(path, |its_type, game| offer(its_type, Some(game)));
                read.with_context(|| name.to_string())?;
                continue;
            }
            super::records::read(path, self.game_type, |parsed| match parsed {
                Ok(parsed) if parsed.record.is_forfeit() => forfeited += 1,
                Ok(records::Parsed { record, .. }) => {
                    let game = record
                        .result
                        .map(|result| TrainingGame::of_record(&record.board, result));
                    let _ = offer(record.board.game_type(), game);
                }
                Err(error) => {
                    unread += 1;
                    tracing::warn!("skipped {error}");
                }
            });
        }
        let left_out = [
            (other_type, "of another --game-type"),
            (unfinished, "with no result"),
            (forfeited, "that ended in a forfeit"),
            (unread, "that could not be read"),
        ];
        for (count, why) in left_out.into_iter().filter(|(count, _)| *count > 0_u64) {
            tracing::warn!("left out {count} {why}");
        }
        ensure!(
            used > 0,
            "the records have no finished game of {game_type} to learn from"
        );
        Ok(())
    }
}
