//! The `games` and `moves` tables, which are written a pair at a time.

use super::{ContestId, ContestKind, ContestRow, IndividualId, Reader, StoreError, Write, codec};
use crate::{
    arena::PairResult,
    hive::Outcome,
    openings::{Key, Opening},
};

pub struct PlayedPair {
    index: u32,
    sides: [IndividualId; 2],
    opening_plies: u32,
    book_line: Option<Key>,
    result: PairResult,
}

impl PlayedPair {
    /// `sides` are A and B.
    pub fn new(
        index: u32,
        sides: [IndividualId; 2],
        opening: &Opening,
        result: PairResult,
    ) -> Self {
        Self {
            index,
            sides,
            opening_plies: opening.moves.len() as u32,
            book_line: opening.in_book.then_some(opening.key),
            result,
        }
    }
}

/// What a tournament remembers of a pair.
#[derive(Clone, Copy)]
pub struct StoredPair {
    /// With A as White, then as Black.
    pub outcomes: [Outcome; 2],
    /// Of both games.
    pub plies: u32,
}

impl From<&PairResult> for StoredPair {
    fn from(result: &PairResult) -> Self {
        Self {
            outcomes: result.games.each_ref().map(|game| game.outcome),
            plies: result
                .games
                .iter()
                .map(|game| game.moves.len() as u32)
                .sum(),
        }
    }
}

impl Reader {
    /// The stored pairs of a contest, each with its index.
    pub async fn stored_pairs(&self, id: ContestId) -> Result<Vec<(u32, StoredPair)>, StoreError> {
        let rows: Vec<(u32, i64, i64, u32)> = sqlx::query_as(
            "SELECT (a.id - ?1) / 2, a.outcome, b.outcome, a.plies + b.plies
             FROM games a JOIN games b ON b.id = a.id + 1
             WHERE a.id BETWEEN ?1 AND ?2 AND a.id % 2 = 0",
        )
        .bind(id.games().start())
        .bind(id.games().end())
        .fetch_all(&self.pool)
        .await?;
        let decode = |(index, first, second, plies)| {
            let outcomes = [
                codec::decode_outcome(first)?,
                codec::decode_outcome(second)?,
            ];
            Ok((index, StoredPair { outcomes, plies }))
        };
        rows.into_iter().map(decode).collect()
    }
}

impl Write {
    /// Stores both games of each pair and adds them to the running totals.
    /// A pair that is stored already is an error, so the totals cannot count it twice.
    pub async fn add_pairs(
        &mut self,
        contest: &ContestRow,
        pairs: &[PlayedPair],
    ) -> Result<(), StoreError> {
        let mut games: Vec<_> = pairs
            .iter()
            .flat_map(|pair| [0, 1].map(|turn| (pair, turn)))
            .map(|(pair, turn)| {
                (
                    contest.id.first_game_of(pair.index) + turn as i64,
                    pair,
                    turn,
                )
            })
            .collect();
        // Appending in order keeps the pages full.
        games.sort_by_key(|&(id, ..)| id);

        let table = "games (id, run_id, white_id, black_id, outcome, ending, plies, \
                     opening_plies, opening, fault)";
        self.insert(table, "", &games, |mut row, &(id, pair, turn)| {
            let game = &pair.result.games[turn];
            row.push_bind(id)
                .push_bind(contest.run_of_games())
                .push_bind(pair.sides[turn])
                .push_bind(pair.sides[1 - turn])
                .push_bind(codec::encode_outcome(game.outcome))
                .push_bind(codec::encode_ending(&game.ending))
                .push_bind(game.moves.len() as i64)
                .push_bind(pair.opening_plies)
                .push_bind(pair.book_line.map(|key| key.0 as i64))
                .push_bind(game.ending.fault().map(ToString::to_string));
        })
        .await?;
        self.insert("moves", "", &games, |mut row, &(id, pair, turn)| {
            let game = &pair.result.games[turn];
            row.push_bind(id)
                .push_bind(codec::encode_moves(&game.moves))
                .push_bind(codec::encode_scores(&game.scores));
        })
        .await?;
        self.add_totals(contest, pairs).await
    }

    async fn add_totals(
        &mut self,
        contest: &ContestRow,
        pairs: &[PlayedPair],
    ) -> Result<(), StoreError> {
        let (mut by_white, mut by_a, mut by_pair) = ([0_i64; 3], [0_i64; 3], [0_i64; 5]);
        let (mut plies, mut forfeits, mut cpu_seconds) = (0, 0, 0.0);
        for PlayedPair { result, .. } in pairs {
            for (game, half_points) in result.games.iter().zip(result.half_points()) {
                by_white[codec::encode_outcome(game.outcome) as usize] += 1;
                by_a[usize::from(half_points)] += 1;
                plies += game.moves.len() as i64;
                forfeits += i64::from(game.ending.fault().is_some());
            }
            by_pair[usize::from(result.total())] += 1;
            cpu_seconds += result.cpu.as_secs_f64();
        }
        if contest.kind == ContestKind::Tournament {
            (by_a, by_pair) = Default::default();
        }
        let mut query = sqlx::query(
            "UPDATE runs SET games = games + ?3, forfeits = forfeits + ?4,
                 cpu_seconds = cpu_seconds + ?5 WHERE id = ?2;
             UPDATE contests SET games = games + ?3, forfeits = forfeits + ?4,
                 cpu_seconds = cpu_seconds + ?5, plies = plies + ?6, losses = losses + ?7,
                 wins = wins + ?8, black_wins = black_wins + ?9, draws = draws + ?10,
                 white_wins = white_wins + ?11, p0 = p0 + ?12, p1 = p1 + ?13, p2 = p2 + ?14,
                 p3 = p3 + ?15, p4 = p4 + ?16 WHERE id = ?1",
        )
        .bind(contest.id)
        .bind(contest.run_of_games())
        .bind(2 * pairs.len() as i64)
        .bind(forfeits)
        .bind(cpu_seconds);
        for count in [plies, by_a[0], by_a[2]]
            .iter()
            .chain(&by_white)
            .chain(&by_pair)
        {
            query = query.bind(count);
        }
        query.execute(&mut *self.tx).await?;
        Ok(())
    }
}
