//! One range of an index of games, in each of the contests that a search walks.

use std::ops::RangeInclusive;

use sqlx::{QueryBuilder, Sqlite};

use super::listing::Conditions;
use crate::store::ContestId;

/// A page looks through about so many games of a lane, and leaves the rest to the next page.
/// Through an index each is a search of the table.
const MOST_SCANNED: u32 = 100_000;
const MOST_LOOKED_UP: u32 = 10_000;

/// The contests go by the name `c`, and the games that the lane leads to by `g`.
pub struct Lane {
    /// The name that the games of the index go by.
    alias: &'static str,
    index: &'static str,
    /// From those to `g`, unless they are the same.
    join: &'static str,
    /// Choose the contests, and the range of the index.
    range: Conditions,
    most_read: u32,
}

impl Lane {
    pub fn all(contests: Conditions) -> Self {
        Self {
            most_read: MOST_SCANNED,
            ..Self::of_index("NOT INDEXED", contests)
        }
    }

    pub fn with_result(contests: Conditions, ending: i64, outcome: i64) -> Self {
        let range = contests.number("g.ending = ?", Some(ending)).number(
            "g.run_id = iif(c.kind = 'match', 0, c.run_id) AND g.outcome = ?",
            Some(outcome),
        );
        Self::of_index("INDEXED BY games_by_result", range)
    }

    pub fn as_white(contests: Conditions, player: i64) -> Self {
        let range = contests.number("g.white_id = ?", Some(player));
        Self::of_index("INDEXED BY games_by_white", range)
    }

    /// A player is Black in the other game of each pair in which it is White, so one index serves.
    pub fn as_black(contests: Conditions, player: i64) -> Self {
        let range = contests.number("other.white_id = ?", Some(player));
        Self {
            alias: "other",
            join: "CROSS JOIN games g ON g.id = other.id + 1 - 2 * (other.id % 2)",
            ..Self::of_index("INDEXED BY games_by_white", range)
        }
    }

    fn of_index(index: &'static str, range: Conditions) -> Self {
        Self {
            alias: "g",
            index,
            join: "",
            range,
            most_read: MOST_LOOKED_UP,
        }
    }

    /// Finds the oldest game that a page from `last` down may read, unless it may read them all.
    pub fn floor(&self, last: i64) -> QueryBuilder<Sqlite> {
        let mut query = self.walk(self.alias, "", self.range.clone(), 0..=last);
        query.push(" LIMIT 1 OFFSET ").push_bind(self.most_read);
        query
    }

    /// Finds the newest games among `ids` that pass a `filter`. `ids` begin with a pair.
    pub fn newest(
        &self,
        filter: &Conditions,
        ids: RangeInclusive<i64>,
        most: u32,
    ) -> QueryBuilder<Sqlite> {
        let conditions = self.range.clone().and(filter);
        let conditions = conditions.number("+g.id <= ?", Some(*ids.end()));
        let mut query = self.walk("g", self.join, conditions, ids);
        query.push(" LIMIT ").push_bind(most);
        query
    }

    /// Through the whole pairs that `ids` touch, newest first.
    fn walk(
        &self,
        selected: &str,
        join: &str,
        conditions: Conditions,
        ids: RangeInclusive<i64>,
    ) -> QueryBuilder<Sqlite> {
        let Self { alias, index, .. } = self;
        let (first, last) = (*ids.start(), ids.end() | 1);
        let conditions = conditions
            .number("c.id >= ?", Some(ContestId::of_game(first).0))
            .number("c.id <= ?", Some(ContestId::of_game(last).0));
        let mut query = conditions.between(
            &format!(
                "SELECT {selected}.id FROM contests c CROSS JOIN games {alias} {index} {join}"
            ),
            &format!("AND {alias}.id BETWEEN max(c.id << 21, "),
        );
        query.push_bind(first);
        query
            .push(") AND min(((c.id + 1) << 21) - 1, ")
            .push_bind(last);
        query.push(format!(") ORDER BY c.id DESC, {alias}.id DESC"));
        query
    }
}
