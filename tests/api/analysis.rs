use serde_json::json;

use crate::server::{Server, rows};

#[test]
fn a_stored_game_shows_its_search_scores_and_can_be_analysed() {
    let server = Server::after(json!({}));
    let id = &server.json("/api/runs/1/games?limit=1")[0]["id"];
    let game = server.json(&format!("/api/games/{id}"));
    let (positions, opening) = (
        rows(&game["positions"]),
        game["opening_plies"].as_u64().unwrap(),
    );
    let (given, searched) = positions.split_at(opening as usize + 1);
    assert!(given.iter().all(|ply| ply["search_score"].is_null()));
    assert!(searched.iter().any(|ply| ply["search_score"].is_f64()));

    let request = json!({"record": game["game"], "nodes": 100, "by": game["white"]["id"]});
    let analysis = server.post("/api/analysis", request).ok().json();
    assert_eq!(game["plies"], rows(&analysis["moves"]).len());
    for (judged, position) in rows(&analysis["moves"]).iter().zip(&positions[1..]) {
        assert_eq!(judged["move"], position["move"]);
        assert!(judged["loss"].as_f64().unwrap() >= 0.0);
    }
    assert_eq!(analysis["positions"][5]["pieces"], positions[5]["pieces"]);
}

#[test]
fn a_bad_request_for_an_analysis_names_its_field() {
    let (server, record) = (Server::idle(), "Base;InProgress;White[2];wS1;bS1 wS1-");
    for (request, field, cause) in [
        (json!({"record": ""}), "record", "no game"),
        (json!({"record": "Base"}), "record", "has 0 plies"),
        (
            json!({"record": record.replace("bS1", "wS2")}),
            "record",
            "wS2",
        ),
        (json!({"record": record, "game": 2}), "game", "from 1 to 1"),
        (json!({"record": record, "nodes": 0}), "nodes", "from 1 to"),
        (
            json!({"record": record, "nodes": 1_u64 << 40}),
            "nodes",
            "from 1 to",
        ),
        (
            json!({"record": record, "by": 99}),
            "by",
            "no individual 99",
        ),
    ] {
        server
            .post("/api/analysis", request)
            .refused(422, Some(field), cause);
    }
}
