//! The tables `matches`, `match_players` and `meetings`.

use std::collections::BTreeMap;

use sqlx::{Row, sqlite::SqliteRow};

use super::{
    ContestId, ContestKind, IndividualId, JobId, NewContest, Reader, RunId, RunState, StoreError,
    StoredBook, Write, agents::AgentColumns, query::Time,
};
use crate::{
    arena::Player,
    contest::{Entrant, Match, MatchSettings, Tally},
    formats::book,
};

pub struct NewMatch<'a> {
    pub name: &'a str,
    pub share: u32,
    pub contents: &'a Match,
    /// The run and the generation under which it is listed too.
    pub listed_under: Option<(RunId, u32)>,
    /// What the `match` command will find it by.
    pub command: Option<&'a str>,
}

#[derive(sqlx::FromRow)]
pub struct MatchRow {
    pub id: ContestId,
    pub name: String,
    pub state: RunState,
    pub message: Option<String>,
    pub share: u32,
    #[sqlx(try_from = "String")]
    pub settings: MatchSettings,
    pub command: Option<String>,
    /// The run that lists it, or [`RunId::NONE`].
    pub run_id: RunId,
    pub generation: u32,
    pub created_at: Time,
    pub games: u64,
    pub forfeits: u64,
    pub cpu_seconds: f64,
}

impl MatchRow {
    /// The most pairs that any two of its players have played.
    pub fn rounds_begun(&self) -> u32 {
        (self.games / 2).div_ceil(self.settings.meetings().len() as u64) as u32
    }
}

impl TryFrom<String> for MatchSettings {
    type Error = serde_json::Error;

    fn try_from(json: String) -> Result<Self, Self::Error> {
        serde_json::from_str(&json)
    }
}

impl Reader {
    /// The newest match that this `match` command has begun.
    pub async fn match_of_command(&self, command: &str) -> Result<Option<MatchRow>, StoreError> {
        let query = sqlx::query_scalar("SELECT max(id) FROM matches WHERE command = ?");
        match query.bind(command).fetch_one(&self.pool).await? {
            Some(id) => self.match_row(id).await,
            None => Ok(None),
        }
    }

    pub async fn entrants(&self, id: ContestId) -> Result<Vec<Entrant>, StoreError> {
        let rows = sqlx::query(
            "SELECT name, description, search_words, individual_id, from_run FROM match_players
             WHERE match_id = ? ORDER BY place",
        );
        let entrant = |row: SqliteRow| {
            Ok(Entrant {
                name: row.try_get("name")?,
                description: row.try_get("description")?,
                search: row.try_get("search_words")?,
                individual: row.try_get("individual_id")?,
                run: row.try_get("from_run")?,
            })
        };
        Ok(rows.bind(id).try_map(entrant).fetch_all(&self.pool).await?)
    }

    /// `None` for one whose run was deleted before matches kept copies of their players.
    pub async fn match_player(
        &self,
        id: ContestId,
        place: u32,
    ) -> Result<Option<Player>, StoreError> {
        let query = sqlx::query(
            "SELECT * FROM match_players
             WHERE match_id = ? AND place = ? AND (player NOTNULL OR weights NOTNULL)",
        );
        let query = query.bind(id).bind(place);
        let Some(row) = query.fetch_optional(&self.pool).await? else {
            return Ok(None);
        };
        let search = serde_json::from_str(row.try_get("search")?);
        Ok(Some(Player {
            name: row.try_get::<&str, _>("name")?.into(),
            agent: self.read_agent(&row).await?,
            search: search.map_err(|_| StoreError::Unreadable("a player's search"))?,
        }))
    }

    /// `None` if a player is gone.
    pub async fn load_match(&self, row: &MatchRow) -> Result<Option<Match>, StoreError> {
        let mut players = Vec::new();
        for place in 0..row.settings.players {
            let Some(player) = self.match_player(row.id, place).await? else {
                return Ok(None);
            };
            players.push(player);
        }
        let stored = self.stored_book(JobId::Match(row.id)).await?;
        let book = stored
            .map(|stored| book::restore(&stored.book, row.settings.max_plies))
            .transpose();
        Ok(Some(Match {
            settings: row.settings.clone(),
            players,
            entrants: self.entrants(row.id).await?,
            book: book.map_err(|_| StoreError::Unreadable("a book"))?,
        }))
    }

    /// Those of the match's first `count` meetings.
    pub async fn meeting_tallies(
        &self,
        id: ContestId,
        count: usize,
    ) -> Result<Vec<Tally>, StoreError> {
        let query =
            sqlx::query_as("SELECT place, tally FROM meetings WHERE match_id = ? AND place < ?");
        let query = query.bind(id).bind(count as i64);
        let rows: Vec<(u32, String)> = query.fetch_all(&self.pool).await?;
        let mut tallies = vec![Tally::default(); count];
        for (place, json) in rows {
            let tally = serde_json::from_str(&json);
            tallies[place as usize] =
                tally.map_err(|_| StoreError::Unreadable("a match's counts"))?;
        }
        Ok(tallies)
    }
}

impl Write {
    pub async fn add_match(&mut self, new: NewMatch<'_>) -> Result<ContestId, StoreError> {
        let Match {
            settings,
            players,
            entrants,
            book,
        } = new.contents;
        let (run, generation) = new.listed_under.unwrap_or((RunId::NONE, 0));
        let sides = new
            .listed_under
            .map(|_| [0, 1].map(|place| IndividualId::of(&entrants[place])));
        let contest = NewContest {
            run,
            generation,
            kind: ContestKind::Match,
            sides,
            search: settings.search.clone(),
            config: None,
            planned_pairs: settings.total_pairs() as u32,
        };
        let id = self.add_contest(contest).await?.id;
        sqlx::query(
            "INSERT INTO matches (id, name, state, share, settings, command)
             VALUES (?, ?, 'running', ?, ?, ?)",
        )
        .bind(id)
        .bind(new.name)
        .bind(new.share)
        .bind(serde_json::json!(settings).to_string())
        .bind(new.command)
        .execute(&mut *self.tx)
        .await?;

        let agents = players.iter().map(|player| &player.agent);
        self.add_shared_parts_of(JobId::Match(id), agents.collect())
            .await?;
        let rows: Vec<_> = (0_u32..).zip(players.iter().zip(entrants)).collect();
        self.insert(
            "match_players",
            "",
            &rows,
            |mut row, (place, (player, entrant))| {
                let agent = AgentColumns::from(&player.agent);
                row.push_bind(id)
                    .push_bind(place)
                    .push_bind(&entrant.name)
                    .push_bind(&entrant.description)
                    .push_bind(entrant.individual)
                    .push_bind(entrant.run)
                    .push_bind(&entrant.search)
                    .push_bind(serde_json::json!(player.search).to_string())
                    .push_bind(agent.player)
                    .push_bind(agent.weights)
                    .push_bind(agent.network);
            },
        )
        .await?;
        if let Some(book) = book {
            let stored = StoredBook {
                report: serde_json::json!(book.report).to_string(),
                book: book::write(book),
            };
            self.add_book(JobId::Match(id), &stored).await?;
        }
        Ok(id)
    }

    /// Stores the row's name, share and settings.
    pub async fn change_match(&mut self, row: &MatchRow) -> Result<(), StoreError> {
        sqlx::query(
            "UPDATE matches SET name = ?2, share = ?3, settings = ?4 WHERE id = ?1;
             UPDATE contests SET planned_pairs = ?5 WHERE id = ?1",
        )
        .bind(row.id)
        .bind(&row.name)
        .bind(row.share)
        .bind(serde_json::json!(row.settings).to_string())
        .bind(row.settings.total_pairs() as u32)
        .execute(&mut *self.tx)
        .await?;
        Ok(())
    }

    pub async fn set_tallies(
        &mut self,
        id: ContestId,
        tallies: &BTreeMap<u32, Tally>,
    ) -> Result<(), StoreError> {
        let rows: Vec<_> = tallies.iter().collect();
        let conflict = " ON CONFLICT DO UPDATE SET tally = excluded.tally";
        self.insert("meetings", conflict, &rows, |mut row, (place, tally)| {
            let json = serde_json::json!(tally).to_string();
            row.push_bind(id).push_bind(place).push_bind(json);
        })
        .await?;
        Ok(())
    }
}
