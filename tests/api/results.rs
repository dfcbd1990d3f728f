use serde_json::{Value, json};

use crate::server::{Server, rows};

fn sum<'a>(rows: impl IntoIterator<Item = &'a Value>, key: &str) -> u64 {
    rows.into_iter().map(|row| row[key].as_u64().unwrap()).sum()
}

#[test]
fn generations_standings_and_the_cross_table_agree_with_the_games() {
    let server = Server::after(json!({}));
    let generations = server.all("/api/runs/1/generations?limit=2");
    assert_eq!(generations.len(), 3);
    let games = server.all("/api/runs/1/games?generation=3&kind=tournament");
    let draws = games
        .iter()
        .filter(|game| game["outcome"] == "draw")
        .count();
    assert_eq!(generations[2]["games"], games.len());
    assert_eq!(
        generations[2]["draw_rate"],
        draws as f64 / games.len() as f64
    );
    assert_eq!(
        server.json("/api/runs/1/curves?points=2")["generations"],
        json!([generations[0], generations[2]])
    );

    let standings = server.all("/api/runs/1/standings?limit=4");
    assert_eq!(
        (&standings[0]["rank"], &standings[0]["elo"]),
        (&json!(1), &generations[2]["elo_max"])
    );
    let table = server.json("/api/runs/1/cross-table");
    assert_eq!(rows(&table["players"]), standings);
    for player in &standings {
        for result in ["wins", "draws", "losses"] {
            let cells = rows(&table["cells"])
                .iter()
                .filter(|cell| cell["a"] == player["id"]);
            assert_eq!(player[result], sum(cells, result));
        }
    }
    server
        .get("/api/runs/1/standings?generation=4")
        .refused(404, None, "generation 4");
}

#[test]
fn the_champions_elo_is_that_of_its_largest_proof_and_of_its_file() {
    let feeble = r#"{"format": 1, "features": "mzinga", "weights": {"Spider.InPlayWeight": 1}}"#;
    let server = Server::after(json!({"start": [{"name": "feeble.json", "content": feeble}]}));
    let champion = &server.json("/api/runs/1")["champion"];
    let finals = server.json("/api/runs/1/contests?kind=final");
    let (against_start, proof) = (&finals[0], &finals[1]);
    assert_eq!(champion["yardsticks"], json!([proof, against_start]));
    assert_eq!(
        (&champion["elo"], &champion["games"]),
        (&proof["elo"], &json!(8))
    );
    assert_eq!(
        server.json("/api/runs/1/champion")["provenance"]["games"],
        8
    );
    assert_eq!(
        rows(&server.json("/api/runs/1/curves")["champions"]).last(),
        Some(champion)
    );
    assert_eq!(
        server.json(&format!("/api/individuals/{}", champion["id"]))["champion"],
        true
    );
    assert!(
        server
            .get("/metrics")
            .text
            .contains("hivetune_run_champion_elo{run=\"1\"}")
    );
}

#[test]
fn a_weights_effect_depends_on_how_much_its_feature_varies() {
    let server = Server::after(json!({}));
    let hand = server.json("/api/individuals/1");
    assert!(hand["positions"].as_u64().unwrap() > 100);
    assert_eq!(
        rows(&hand["weights"]).len(),
        rows(&server.json("/api/runs/1/features")).len()
    );
    let effect = |name: &str| {
        let weight = rows(&hand["weights"])
            .iter()
            .find(|weight| weight["name"] == name)
            .unwrap();
        weight["end_effect"].as_f64().unwrap()
    };
    // Both weigh 1, but an ant has many more moves than a queen.
    assert!(effect("SoldierAnt.QuietMoveWeight") > 3.0 * effect("QueenBee.QuietMoveWeight"));
    assert!(effect("QueenBee.EnemyNeighborWeight") < 0.0);
    assert_eq!(effect("Spider.InPlayWeight"), 0.0);
}

#[test]
fn trajectories_and_ancestry_lead_back_to_the_start() {
    // The first four generations are bred from the start, so it takes nine for grandchildren.
    let server = Server::after(json!({"generations": 9}));
    let paths = server.json("/api/runs/1/trajectories?features=queenbee.enemyneighborweight");
    assert_eq!(paths["generations"], json!([1, 2, 3, 4, 5, 6, 7, 8, 9]));
    assert_eq!(paths["features"][0]["starts"][0]["start"], -100.0);
    assert_eq!(rows(&paths["features"][0]["mean"]["end"]).len(), 9);
    server
        .get("/api/runs/1/trajectories?features=Wasp")
        .refused(400, Some("features"), "Wasp");

    let child = &server.json("/api/runs/1/individuals?generation=9&role=member")[5];
    let family = server.json(&format!("/api/individuals/{}/ancestry", child["id"]));
    let family = rows(&family);
    assert_eq!(family[0], *child);
    assert!(family.last().unwrap()["generation"].as_u64() <= Some(1));
    for parent in family
        .iter()
        .flat_map(|relative| rows(&relative["parents"]))
    {
        assert_eq!(
            family
                .iter()
                .filter(|relative| relative["id"] == *parent)
                .count(),
            1
        );
    }
}

#[test]
fn a_match_between_two_individuals_is_kept_apart_from_the_run() {
    let server = Server::after(json!({}));
    let games = server.all("/api/runs/1/games");
    let a = &server.json("/api/runs/1/standings")[0]["id"];
    let config = json!({"a": a, "b": 1, "pairs": 10, "search": {"depth": 1}});
    let id = &server.post("/api/matches", config).ok().json()["id"];
    let played = server.finished(&format!("/api/matches/{id}"));
    let history = rows(&played["history"]);
    assert_eq!(
        (history.len(), &history[9]["games"], &history[9]["elo"]),
        (10, &json!(20), &played["elo"])
    );
    assert_eq!(server.json("/api/matches")[0]["id"], *id);
    assert_eq!(
        server.all(&format!("/api/runs/1/games?contest={id}")).len(),
        20
    );
    assert_eq!(server.all("/api/runs/1/games"), games);
}
