use serde_json::{Value, json};

use crate::server::{Server, rows};

#[test]
fn every_filter_finds_the_games_that_a_plain_scan_finds() {
    let server = Server::after(json!({"openings": {"build": 30}}));
    let all = server.all("/api/runs/1/games?limit=1000");
    assert_eq!(server.json("/api/runs/1")["games"], all.len());
    assert_eq!(
        server
            .get("/api/runs/1/games?limit=1")
            .header("x-total-count"),
        Some(&*all.len().to_string())
    );
    assert!(all.is_sorted_by(|newer, older| newer["id"].as_i64() > older["id"].as_i64()));

    let hand = &server.json("/api/runs/1/individuals?role=hand")[0]["id"];
    let member = &server.json("/api/runs/1/standings")[0]["id"];
    let opening = all
        .iter()
        .map(|game| &game["opening"])
        .find(|key| key.is_string())
        .unwrap();
    for filter in [
        json!({}),
        json!({"generation": 2}),
        json!({"kind": "challenge"}),
        json!({"contest": all[0]["contest"]}),
        json!({"outcome": "white_wins"}),
        json!({"ending": "surrounded"}),
        json!({"ending": "ply_limit", "outcome": "draw", "kind": "tournament"}),
        json!({"opening": opening}),
        json!({"individual": member}),
        json!({"individual": member, "ending": "surrounded"}),
        json!({"individual": hand}),
        json!({"individual": hand, "ending": "surrounded"}),
    ] {
        let filter = filter.as_object().unwrap();
        let passes = |game: &&Value| {
            filter.iter().all(|(key, value)| match key.as_str() {
                "individual" => game["white"]["id"] == *value || game["black"]["id"] == *value,
                _ => game[key] == *value,
            })
        };
        let expected: Vec<Value> = all.iter().filter(passes).cloned().collect();
        let query: String = filter
            .iter()
            .map(|(key, value)| format!("&{key}={value}").replace('"', ""))
            .collect();
        assert!(!expected.is_empty(), "{query}");
        assert_eq!(
            server.all(&format!("/api/runs/1/games?limit=7{query}")),
            expected,
            "{query}"
        );
    }
}

#[test]
fn a_replay_has_every_position_and_terms_that_add_up_to_its_score() {
    let server = Server::after(json!({}));
    let id = &server.json("/api/runs/1/games?kind=tournament&ending=surrounded")[0]["id"];
    let game = server.json(&format!("/api/games/{id}"));
    let positions = rows(&game["positions"]);
    assert_eq!(game["plies"], positions.len() - 1);
    assert_eq!(positions[0]["pieces"], json!([]));
    assert_eq!(
        (&positions[1]["from"], &positions[1]["to"]),
        (&Value::Null, &json!({"q": 0, "r": 0}))
    );
    let moves: Vec<&str> = positions[1..]
        .iter()
        .map(|position| position["move"].as_str().unwrap())
        .collect();
    assert_eq!(
        game["game"]
            .as_str()
            .unwrap()
            .split(';')
            .skip(3)
            .collect::<Vec<_>>(),
        moves
    );

    let terms = server.json(&format!(
        "/api/games/{id}/terms?ply=9&by={}",
        game["black"]["id"]
    ));
    let sum: f64 = rows(&terms["terms"])
        .iter()
        .map(|term| term["score"].as_f64().unwrap())
        .sum();
    assert!(!rows(&terms["terms"]).is_empty());
    assert!((sum - positions[9]["black_score"].as_f64().unwrap()).abs() < 1e-6);
    server
        .get(&format!("/api/games/{id}/terms?ply=999"))
        .refused(400, Some("ply"), "between 0 and");
}

#[test]
fn a_game_whose_moves_were_dropped_keeps_its_result() {
    let server = Server::after(json!({"keep_moves": 1, "fit": {"every": 0}}));
    let oldest = crate::support::wait_for("moves to be dropped", || {
        Some(server.json("/api/runs/1/games?generation=1&kind=tournament")[0].clone())
            .filter(|game| game["has_moves"] == false)
    });
    let game = server.json(&format!("/api/games/{}", oldest["id"]));
    assert_eq!(
        (&game["positions"], &game["outcome"]),
        (&Value::Null, &oldest["outcome"])
    );
    server
        .get(&format!("/api/games/{}?format=pgn", oldest["id"]))
        .refused(409, None, "keep_moves");
}

#[test]
fn the_book_shows_its_stages_and_its_lines_their_results() {
    let server = Server::after(json!({"openings": {"build": 30}}));
    let book = server.json("/api/runs/1/book");
    assert!(!rows(&rows(&book["stages"]).last().unwrap()["samples"][0]["pieces"]).is_empty());
    let openings = server.all("/api/runs/1/openings?sort=white_score&order=asc&limit=3");
    assert!(openings.len() > 1 && openings.is_sorted_by_key(|line| line["white_score"].as_f64()));
    let line = &openings[0];
    let games = server.all(&format!(
        "/api/runs/1/games?kind=tournament&opening={}",
        line["key"].as_str().unwrap()
    ));
    assert_eq!(line["pairs"], games.len() / 2);
    assert_eq!(
        line["draws"],
        games
            .iter()
            .filter(|game| game["outcome"] == "draw")
            .count()
    );
    assert_eq!(
        server
            .get("/api/runs/1/openings?format=csv")
            .text
            .lines()
            .count(),
        openings.len() + 1
    );
}
