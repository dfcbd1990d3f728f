//! Finds the games of a run that pass a filter, without reading the others.
//!
//! A search walks the run's contests from the newest, and within each reads one range of an
//! index. Where the filter leaves several values of that index open (an individual is White
//! or Black), each is a *lane* of its own, and the lanes are merged.

use std::iter;

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::{GameEnding, GameOutcome, GameRow, OpeningKey, listing::Conditions};
use crate::store::{ContestId, ContestKind, IndividualId, Reader, Role, RunId, StoreError};

/// Openings have no index, which would slow every insert. A page looks through about this many
/// games for one, and leaves the rest to the next page.
const MOST_SCANNED: i64 = 200_000;

#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct GameFilter {
    pub generation: Option<u32>,
    /// Games of matches are left out unless `kind`, `contest` or `with_matches` asks for them.
    pub kind: Option<ContestKind>,
    /// Whether to list games of matches too: those of every match of the `individual`, or else of
    /// the matches that are listed under the run.
    pub with_matches: Option<bool>,
    pub contest: Option<ContestId>,
    /// Games in which this individual has either colour.
    pub individual: Option<IndividualId>,
    /// How the game ended for that `individual`.
    pub result: Option<PlayerResult>,
    pub outcome: Option<GameOutcome>,
    pub ending: Option<GameEnding>,
    /// Games from this line of the book. A page may be short and still have a next.
    pub opening: Option<OpeningKey>,
    /// Games with a lower id than this. The `Link` header sets it.
    pub before: Option<i64>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum PlayerResult {
    Won,
    Drawn,
    Lost,
}

pub struct FoundGames {
    /// Newest first.
    pub games: Vec<GameRow>,
    /// The `before` of the next page, if there may be one.
    pub next: Option<i64>,
}

impl GameFilter {
    /// The contests that are listed under the run.
    fn contests(&self, run: RunId) -> Conditions {
        self.of_any_run().number("c.run_id = ?", Some(run.0))
    }

    /// The matches of the individual, which may be listed under another run or under none.
    fn matches_of_player(&self, run: RunId) -> Option<Conditions> {
        let of_run = self.of_any_run().number(
            "c.id IN (SELECT match_id FROM match_players JOIN matches ON id = match_id
                      WHERE from_run = ?)",
            Some(run.0),
        );
        Some(of_run.number(
            "EXISTS (SELECT * FROM match_players WHERE match_id = c.id AND individual_id = ?)",
            Some(self.individual?.0),
        ))
    }

    fn of_any_run(&self) -> Conditions {
        let without_matches =
            self.kind.is_none() && self.contest.is_none() && self.with_matches != Some(true);
        Conditions::default()
            .number("c.generation = ?", self.generation)
            .number("c.id = ?", self.contest.map(|contest| contest.0))
            .text("c.kind = ?", self.kind)
            .text("c.kind != ?", without_matches.then_some(ContestKind::Match))
    }

    fn by_result(&self) -> bool {
        self.outcome.is_some() || self.ending.is_some()
    }

    /// Each lane's index, and the conditions that select a range of it.
    fn lanes(&self, by_player: bool, shared: &Conditions) -> Vec<(&'static str, Conditions)> {
        let player = self.individual.map(|individual| individual.0);
        let points = self.result.map(|result| match result {
            PlayerResult::Won => "iif(g.white_id = ?, g.outcome, 2 - g.outcome) = 2",
            PlayerResult::Drawn => "iif(g.white_id = ?, g.outcome, 2 - g.outcome) = 1",
            PlayerResult::Lost => "iif(g.white_id = ?, g.outcome, 2 - g.outcome) = 0",
        });
        let shared = match points {
            Some(points) => shared.clone().number(points, player),
            None => shared.clone(),
        };
        let lane = |index, sql| (index, shared.clone().number(sql, player));
        if by_player {
            return vec![
                lane("INDEXED BY games_by_white", "g.white_id = ?"),
                lane("INDEXED BY games_by_black", "g.black_id = ?"),
            ];
        }
        let (_, shared) = lane("", "? IN (g.white_id, g.black_id)");
        if !self.by_result() {
            return vec![("NOT INDEXED", shared)];
        }
        let shared = shared.text(
            "g.run_id = iif(c.kind = ?, 0, c.run_id)",
            Some(ContestKind::Match),
        );
        let open: Vec<_> = match (self.ending, self.outcome) {
            (Some(_), None) => GameOutcome::ALL
                .map(|outcome| ("g.outcome = ?", outcome as i64))
                .into(),
            (None, _) => GameEnding::ALL
                .map(|ending| ("g.ending = ?", ending as i64))
                .into(),
            (Some(_), Some(_)) => return vec![("INDEXED BY games_by_result", shared)],
        };
        open.into_iter()
            .map(|(sql, value)| {
                (
                    "INDEXED BY games_by_result",
                    shared.clone().number(sql, Some(value)),
                )
            })
            .collect()
    }
}

impl Reader {
    /// How many games pass the filter, if the contests' totals can tell.
    pub async fn count_games(
        &self,
        run: RunId,
        filter: &GameFilter,
    ) -> Result<Option<u64>, StoreError> {
        if filter.by_result() || filter.individual.is_some() || filter.opening.is_some() {
            return Ok(None);
        }
        let mut query = filter
            .contests(run)
            .between("SELECT coalesce(sum(c.games), 0) FROM contests c", "");
        Ok(Some(
            query.build_query_scalar().fetch_one(&self.pool).await?,
        ))
    }

    pub async fn find_games(
        &self,
        run: RunId,
        filter: &GameFilter,
        limit: u32,
    ) -> Result<FoundGames, StoreError> {
        let last = filter
            .before
            .map_or(i64::MAX, |before| before.saturating_sub(1));
        let contests = filter
            .contests(run)
            .number("c.id <= ?", Some(ContestId::of_game(last).0));
        let by_player = self.player_narrows_most(filter).await?;
        let floor = match filter.opening {
            Some(_) if !by_player => self.scan_floor(&contests).await?,
            _ => None,
        };
        let lanes_of = |contests: Conditions| {
            let shared = contests
                .number("c.id >= ?", floor.map(|floor| floor.0))
                .number("g.id <= min(((c.id + 1) << 21) - 1, ?)", Some(last))
                .number(
                    "g.outcome = ?",
                    filter.outcome.map(|outcome| outcome as i64),
                )
                .number("g.ending = ?", filter.ending.map(|ending| ending as i64))
                .number("g.opening = ?", filter.opening.map(|opening| opening.0));
            filter.lanes(by_player, &shared)
        };
        let searched = iter::once(contests).chain(filter.matches_of_player(run));
        let lanes: Vec<_> = searched.flat_map(lanes_of).collect();
        let mut ids: Vec<i64> = Vec::new();
        for (index, conditions) in lanes {
            let mut query = conditions.between(
                &format!(
                    "SELECT g.id FROM contests c CROSS JOIN games g {index} ON g.id >= c.id << 21"
                ),
                "ORDER BY c.id DESC, g.id DESC LIMIT ",
            );
            query.push_bind(limit + 1);
            ids.extend(
                query
                    .build_query_scalar::<i64>()
                    .fetch_all(&self.pool)
                    .await?,
            );
        }
        ids.sort_unstable_by(|one, other| other.cmp(one));
        ids.dedup();
        let more = ids.len() > limit as usize;
        ids.truncate(limit as usize);
        let next = if more {
            ids.last().copied()
        } else {
            floor.map(|floor| *floor.games().start())
        };
        Ok(FoundGames {
            games: self.games_by_id(ids).await?,
            next,
        })
    }

    /// Most individuals play a few hundred games. `hand` plays in every generation, so any other
    /// condition narrows a search of its games more than it does itself.
    async fn player_narrows_most(&self, filter: &GameFilter) -> Result<bool, StoreError> {
        let Some(id) = filter.individual else {
            return Ok(false);
        };
        let is_hand = self
            .individual(id)
            .await?
            .is_some_and(|individual| individual.role == Role::Hand);
        Ok(!(is_hand && (filter.by_result() || filter.opening.is_some())))
    }

    /// The oldest contest that this page may read, unless it may read them all.
    async fn scan_floor(&self, contests: &Conditions) -> Result<Option<ContestId>, StoreError> {
        let mut query = contests.between(
            "SELECT id + 1 FROM (
                 SELECT c.id, sum(c.games) OVER (ORDER BY c.id DESC) - c.games AS newer FROM contests c",
            ") WHERE newer >= ",
        );
        query.push_bind(MOST_SCANNED).push(" LIMIT 1");
        Ok(query
            .build_query_scalar()
            .fetch_optional(&self.pool)
            .await?)
    }
}
