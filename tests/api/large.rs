//! Searching the games of a run that has too many for one page to read.

use serde_json::json;
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use crate::server::{Server, rows};

/// The run's first tournament gains 30,000 pairs of `hand` against the start. `hand` wins the
/// game as White of every 7,000th, and the one as Black of the pair after it.
const MORE_GAMES: &str = "
    WITH RECURSIVE places (place) AS (SELECT 1000 UNION ALL SELECT place + 1 FROM places LIMIT 60000)
    INSERT INTO games (id, run_id, white_id, black_id, outcome, ending, plies, opening_plies)
    SELECT ((SELECT min(id) FROM contests WHERE kind = 'tournament') << 21) + place, 1,
        1 + place % 2, 2 - place % 2, CASE place % 14000 WHEN 0 THEN 2 WHEN 3 THEN 0 ELSE 1 END, 0, 9, 0
    FROM places";

#[test]
fn a_search_that_has_to_read_many_games_goes_on_over_short_pages_and_misses_none() {
    let server = Server::after(json!({"generations": 1}));
    let search = "/api/runs/1/games?individual=1&result=won&limit=1000";
    let played = server.all(search).len();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let options = SqliteConnectOptions::new().filename(server.path("data/hivetune.db"));
        let mut database = options.connect().await.unwrap();
        sqlx::query(MORE_GAMES)
            .execute(&mut database)
            .await
            .unwrap();
        database.close().await.unwrap();
    });

    let first = server.get(search);
    assert!(first.header("link").is_some() && rows(&first.json()).len() < played + 8);
    let found = server.all(search);
    assert!(found.is_sorted_by(|newer, older| newer["id"].as_i64() > older["id"].as_i64()));
    assert_eq!(found.len(), played + 8);
}

#[test]
fn those_who_were_never_champion_are_counted_as_they_are_listed() {
    let server = Server::after(json!({"generations": 1}));
    let count = |query: &str| {
        let reply = server.get(&format!("/api/runs/1/individuals?{query}")).ok();
        let listed = rows(&reply.json()).len();
        assert_eq!(reply.header("x-total-count"), Some(&*listed.to_string()));
        listed
    };
    assert!(count("champion=true") > 0);
    assert_eq!(count("champion=true") + count("champion=false"), count(""));
}
