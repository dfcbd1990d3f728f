use serde_json::json;

use crate::server::{Server, rows};

#[test]
fn a_run_says_what_its_features_are_worth_once_it_has_enough_games() {
    let server = Server::after(json!({"generations": 1}));
    server
        .get("/api/runs/1/worth")
        .refused(409, None, "too few");

    let config =
        json!({"features": "rich", "generations": 1, "max_plies": 80, "tournament": {"pairs": 30}});
    let server = Server::after(config);
    server
        .get("/api/runs/1/worth?select=0")
        .refused(400, Some("select"), "between 1 and 200");
    let worth = server.json("/api/runs/1/worth?select=3");
    assert_eq!(worth["base"], "mzinga");
    assert_eq!(rows(&worth["selection"]["steps"]).len(), 3);
    let file = worth["selection_file"].as_str().unwrap();
    let selected: hivetune::eval::FeatureSet = file.parse().unwrap();
    assert_eq!(
        worth["selection"]["steps"][0]["name"],
        selected.features()[0].name
    );

    let names = rows(&worth["feature_names"]);
    let siege = names
        .iter()
        .position(|name| name == "QueenBee.SiegeWeight")
        .unwrap();
    let mut candidates = rows(&worth["candidates"]).iter();
    let candidate = candidates
        .find(|candidate| candidate["name"] == "SiegeWeight")
        .unwrap();
    assert_eq!(candidate["without"][siege], json!([0.0, 0.0]));
    assert_ne!(candidate["with"][siege], json!([0.0, 0.0]));
}
