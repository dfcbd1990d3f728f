//! Individuals: who they are, how they ranked and whom they came from.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, sqlite::SqliteRow};
use utoipa::{IntoParams, ToSchema};

use super::{
    ContestSummary, Listed, MaybeElo, Page, Who,
    listing::{Conditions, Listing},
    values::{json_list, undecodable},
};
use crate::{
    contest::Results,
    stats::Pentanomial,
    store::{ContestId, ContestKind, IndividualId, Reader, Role, RunId, StoreError},
};

/// A player of a run. The fields from `rank` on are its results in a tournament, if it played one.
#[derive(Serialize, ToSchema)]
pub struct Individual {
    pub id: IndividualId,
    pub run: RunId,
    /// When it was made. Generation 0 holds `hand`, the other yardsticks and the starts.
    pub generation: u32,
    pub name: String,
    pub role: Role,
    /// How the strategy made it: `start`, `elite`, `child`, `immigrant` or `average`.
    pub origin: Option<String>,
    pub parents: Vec<IndividualId>,
    /// Whether it was ever crowned.
    pub champion: bool,
    /// False for `random` and for outside engines.
    pub has_weights: bool,
    /// From 1 among the members; null for an anchor.
    pub rank: Option<u32>,
    #[serde(flatten)]
    pub elo: MaybeElo,
    pub wins: Option<u32>,
    pub draws: Option<u32>,
    pub losses: Option<u32>,
}

impl FromRow<'_, SqliteRow> for Individual {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            run: row.try_get("run_id")?,
            generation: row.try_get("generation")?,
            name: row.try_get("name")?,
            role: row.try_get("role")?,
            origin: row.try_get("origin")?,
            parents: serde_json::from_str(row.try_get("parents")?).map_err(undecodable)?,
            champion: row.try_get("champion")?,
            has_weights: row.try_get("has_weights")?,
            rank: row.try_get("rank")?,
            elo: MaybeElo::from_row(row)?,
            wins: row.try_get("wins")?,
            draws: row.try_get("draws")?,
            losses: row.try_get("losses")?,
        })
    }
}

#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct IndividualFilter {
    pub generation: Option<u32>,
    pub role: Option<Role>,
    /// Whether it was ever crowned.
    pub champion: Option<bool>,
}

/// A's games against B in one tournament.
#[derive(FromRow, Serialize, ToSchema)]
pub struct Meeting {
    pub a: IndividualId,
    pub b: IndividualId,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

/// The columns of an [`Individual`], given the name of the table that holds it.
/// An individual is crowned in its own generation or never.
macro_rules! columns {
    ($i:literal) => {
        concat!(
            $i, ".id, ", $i, ".run_id, ", $i, ".generation, name, role, origin, parents,
             weights IS NOT NULL AS has_weights, rank, elo, elo_low, elo_high, wins, draws, losses,
             EXISTS (SELECT * FROM champions c WHERE (c.run_id, c.generation, c.individual_id) =
                 (t.run_id, ", $i, ".generation, ", $i, ".id)) AS champion"
        )
    };
}

const INDIVIDUALS: Listing = Listing {
    table: "individuals",
    columns: columns!("t"),
    joins: "LEFT JOIN ratings r
            ON r.run_id = t.run_id AND r.generation = t.generation AND r.individual_id = t.id",
    order: "t.id",
};

const STANDINGS: Listing = Listing {
    table: "ratings",
    columns: columns!("i"),
    joins: "JOIN individuals i ON i.id = t.individual_id",
    order: "t.rank NULLS LAST, t.individual_id",
};

impl Reader {
    pub async fn individual(&self, id: IndividualId) -> Result<Option<Individual>, StoreError> {
        self.by_id(&INDIVIDUALS, id.0).await
    }

    /// Oldest first.
    pub async fn individuals(
        &self,
        run: RunId,
        filter: IndividualFilter,
        page: Page,
    ) -> Result<Listed<Individual>, StoreError> {
        let IndividualFilter {
            generation,
            role,
            champion,
        } = filter;
        // The plus keeps SQLite from preferring the index of roles to that of generations.
        let of_role = if generation.is_some() {
            "+t.role = ?"
        } else {
            "t.role = ?"
        };
        let all = of_generation(run, generation).text(of_role, role);
        let champions = all.clone().number(
            "t.id IN (SELECT individual_id FROM champions WHERE run_id = ?)",
            Some(run.0),
        );
        match champion {
            None => self.list(&INDIVIDUALS, &all, page).await,
            Some(true) => self.list(&INDIVIDUALS, &champions, page).await,
            Some(false) => {
                // Counting the others would look each of them up.
                let total = self.count(&INDIVIDUALS, &all).await?;
                let total = total.saturating_sub(self.count(&INDIVIDUALS, &champions).await?);
                let others = all.number(
                    "t.id NOT IN (SELECT individual_id FROM champions WHERE run_id = ?)",
                    Some(run.0),
                );
                let rows = self.rows(&INDIVIDUALS, &others, page).await?;
                Ok(Listed { rows, total })
            }
        }
    }

    /// A generation's members by rank, then its anchors.
    pub async fn standings(
        &self,
        run: RunId,
        generation: u32,
        page: Page,
    ) -> Result<Listed<Individual>, StoreError> {
        self.list(&STANDINGS, &of_generation(run, Some(generation)), page)
            .await
    }

    /// The best `top` of a generation and its anchors, and their games against each other.
    pub async fn cross_table(
        &self,
        run: RunId,
        generation: u32,
        top: u32,
    ) -> Result<(Vec<Individual>, Vec<Meeting>), StoreError> {
        let leaders =
            of_generation(run, Some(generation)).number("coalesce(t.rank, 0) <= ?", Some(top));
        let players: Vec<Individual> = self
            .rows(&STANDINGS, &leaders, Page::first(u32::MAX))
            .await?;
        let mut tournament = of_generation(run, Some(generation))
            .between("SELECT contest_id FROM generations t", "");
        let tournament: Option<ContestId> = tournament
            .build_query_scalar()
            .fetch_optional(&self.pool)
            .await?;
        let Some(games) = tournament.map(ContestId::games) else {
            return Ok((players, Vec::new()));
        };
        let meetings = sqlx::query_as(
            "WITH played AS MATERIALIZED (
                 SELECT white_id, black_id, outcome FROM games INDEXED BY games_by_white
                 WHERE white_id IN (SELECT value FROM json_each(?1)) AND id BETWEEN ?2 AND ?3
                   AND +black_id IN (SELECT value FROM json_each(?1)))
             SELECT a, b, sum(points = 2) AS wins, sum(points = 1) AS draws, sum(points = 0) AS losses
             FROM (SELECT white_id AS a, black_id AS b, outcome AS points FROM played
                   UNION ALL SELECT black_id, white_id, 2 - outcome FROM played)
             GROUP BY a, b",
        )
        .bind(json_list(players.iter().map(|player| player.id.0)))
        .bind(games.start())
        .bind(games.end())
        .fetch_all(&self.pool)
        .await?;
        Ok((players, meetings))
    }

    /// The newest contests and matches in which the individual has played. A match of more than
    /// two players has only the individual's own games, from its side.
    pub async fn own_contests(
        &self,
        individual: &Individual,
        most: u32,
    ) -> Result<Vec<ContestSummary>, StoreError> {
        let mut contests = self.contests_of(individual, most).await?;
        for contest in &mut contests {
            if contest.kind == ContestKind::Match {
                self.narrow_to_player(contest, individual.id).await?;
            }
        }
        Ok(contests)
    }

    async fn narrow_to_player(
        &self,
        contest: &mut ContestSummary,
        id: IndividualId,
    ) -> Result<(), StoreError> {
        let row = self.match_row(contest.id).await?;
        let Some(row) = row.filter(|row| row.settings.players > 2) else {
            return Ok(());
        };
        let entrants = self.entrants(contest.id).await?;
        let is_it = |entrant| IndividualId::of(entrant) == id;
        let Some(place) = entrants.iter().position(is_it) else {
            return Ok(());
        };
        let meetings = row.settings.meetings();
        let tallies = self.meeting_tallies(contest.id, meetings.len()).await?;
        let (mut opponents, mut results) = (Vec::new(), Vec::new());
        let (mut pairs, mut forfeits) = (Pentanomial::default(), 0);
        for ([a, b], tally) in meetings.into_iter().zip(tallies) {
            let (opponent, own_results, own_pairs) = if a as usize == place {
                (b, tally.overall(), tally.pairs)
            } else if b as usize == place {
                (a, tally.overall().flipped(), tally.pairs.flipped())
            } else {
                continue;
            };
            opponents.push(&entrants[opponent as usize]);
            results.push(own_results);
            for (sum, count) in pairs.0.iter_mut().zip(own_pairs.0) {
                *sum += count;
            }
            let by_cause = tally.forfeits.iter().flat_map(|causes| causes.values());
            forfeits += by_cause.sum::<u64>();
        }
        let results: Results = results.into_iter().sum();
        *contest = ContestSummary {
            a: Who::from(&entrants[place]),
            b: match opponents[..] {
                [only] => Who::from(only),
                _ => Who {
                    id: IndividualId::NONE,
                    name: format!("{} others", opponents.len()),
                },
            },
            planned_games: 2 * u64::from(row.settings.pairs) * opponents.len() as u64,
            games: results.games(),
            wins: results.wins,
            draws: results.draws,
            losses: results.losses,
            forfeits,
            pentanomial: pairs.0,
            elo: pairs.elo().into(),
            superiority: pairs.superiority(),
            ..contest.clone()
        };
        Ok(())
    }

    /// The individual, then its ancestors of up to `depth` generations, nearest first.
    pub async fn ancestry(
        &self,
        individual: Individual,
        depth: u32,
        most: usize,
    ) -> Result<Vec<Individual>, StoreError> {
        let mut seen = BTreeSet::from([individual.id]);
        let mut family = vec![individual];
        let mut visited = 0;
        for _ in 0..depth {
            let parents = family[visited..].iter().flat_map(|child| &child.parents);
            let unseen = parents
                .filter(|id| seen.insert(**id))
                .take(most - family.len());
            let ids: Vec<i64> = unseen.map(|id| id.0).collect();
            if ids.is_empty() {
                break;
            }
            visited = family.len();
            let conditions = Conditions::default().text(
                "t.id IN (SELECT value FROM json_each(?))",
                Some(json_list(ids)),
            );
            family.extend(
                self.rows(&INDIVIDUALS, &conditions, Page::first(u32::MAX))
                    .await?,
            );
        }
        Ok(family)
    }
}

fn of_generation(run: RunId, generation: Option<u32>) -> Conditions {
    Conditions::default()
        .number("t.run_id = ?", Some(run.0))
        .number("t.generation = ?", generation)
}
