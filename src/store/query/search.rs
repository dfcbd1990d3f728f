//! Finds the games of a run that pass a filter, without reading the others.
//!
//! A search walks the run's contests from the newest, and within each reads one range of an
//! index. Where the filter leaves several values of that index open (an individual is White
//! or Black), each is a *lane* of its own, and the lanes are merged.

use std::iter;

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::{GameEnding, GameOutcome, GameRow, OpeningKey, lane::Lane, listing::Conditions};
use crate::store::{ContestId, ContestKind, IndividualId, Reader, Role, RunId, StoreError};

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
    /// Games from this line of the book. With this, or with `individual` and `result`, `outcome`
    /// or `ending`, a page of a large run may be short and still have a next.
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

    /// Whether it asks for more than a lane's index can tell, so that games must be read to see.
    fn needs_a_scan(&self) -> bool {
        let asks_more_of_a_player = self.result.is_some() || self.by_result();
        self.opening.is_some() || self.individual.is_some() && asks_more_of_a_player
    }

    /// What a game `g` must meet. The pluses keep SQLite to each lane's own range.
    fn of_games(&self) -> Conditions {
        let player = self.individual.map(|individual| individual.0);
        let conditions = Conditions::default()
            .number("+g.outcome = ?", self.outcome.map(|outcome| outcome as i64))
            .number("+g.ending = ?", self.ending.map(|ending| ending as i64))
            .number("g.opening = ?", self.opening.map(|opening| opening.0))
            .number("? IN (+g.white_id, +g.black_id)", player);
        let points = match self.result {
            Some(PlayerResult::Won) => "iif(g.white_id = ?, g.outcome, 2 - g.outcome) = 2",
            Some(PlayerResult::Drawn) => "iif(g.white_id = ?, g.outcome, 2 - g.outcome) = 1",
            Some(PlayerResult::Lost) => "iif(g.white_id = ?, g.outcome, 2 - g.outcome) = 0",
            None => return conditions,
        };
        conditions.number(points, player)
    }

    /// Between them they hold every game of `contests` that may pass.
    fn lanes(&self, by_player: bool, contests: Conditions) -> Vec<Lane> {
        if let Some(IndividualId(player)) = self.individual.filter(|_| by_player) {
            return vec![
                Lane::as_white(contests.clone(), player),
                Lane::as_black(contests, player),
            ];
        }
        if !self.by_result() {
            return vec![Lane::all(contests)];
        }
        let endings = self
            .ending
            .map_or(GameEnding::ALL.into(), |only| vec![only]);
        let outcomes = self
            .outcome
            .map_or(GameOutcome::ALL.into(), |only| vec![only]);
        let mut lanes = Vec::new();
        for ending in endings {
            for &outcome in &outcomes {
                lanes.push(Lane::with_result(
                    contests.clone(),
                    ending as i64,
                    outcome as i64,
                ));
            }
        }
        lanes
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
        let by_player = self.player_narrows_most(filter).await?;
        let searched = iter::once(filter.contests(run)).chain(filter.matches_of_player(run));
        let lanes: Vec<_> = searched
            .flat_map(|contests| filter.lanes(by_player, contests))
            .collect();
        let floor = if filter.needs_a_scan() {
            self.scan_floor(&lanes, last).await?
        } else {
            None
        };
        let (mut ids, mut first, of_games) = (Vec::new(), floor.unwrap_or(0), filter.of_games());
        for lane in lanes {
            let mut query = lane.newest(&of_games, first..=last, limit + 1);
            let found = query.build_query_scalar::<i64>().fetch_all(&self.pool);
            ids.extend(found.await?);
            ids.sort_unstable_by(|one, other| other.cmp(one));
            ids.dedup();
            // The other lanes need not look further back than a full page does.
            first = ids.get(limit as usize).map_or(first, |id| id & !1);
        }
        let more = ids.len() > limit as usize;
        ids.truncate(limit as usize);
        let next = if more { ids.last().copied() } else { floor };
        Ok(FoundGames {
            games: self.games_by_id(ids).await?,
            next,
        })
    }

    /// Most individuals play a few hundred games. `hand` plays in every generation, so a rare ending
    /// narrows a search of its games more than it does itself.
    async fn player_narrows_most(&self, filter: &GameFilter) -> Result<bool, StoreError> {
        let Some(id) = filter.individual else {
            return Ok(false);
        };
        let is_hand = self
            .individual(id)
            .await?
            .is_some_and(|individual| individual.role == Role::Hand);
        let is_rare = |ending| !matches!(ending, GameEnding::Surrounded);
        Ok(!(is_hand && filter.ending.is_some_and(is_rare)))
    }

    /// The first game of the oldest pair that this page may read, unless it may read them all.
    async fn scan_floor(&self, lanes: &[Lane], last: i64) -> Result<Option<i64>, StoreError> {
        let mut floor = None;
        for lane in lanes {
            let mut query = lane.floor(last);
            let oldest = query.build_query_scalar::<i64>().fetch_optional(&self.pool);
            floor = floor.max(oldest.await?);
        }
        Ok(floor.map(|id| id & !1))
    }
}
