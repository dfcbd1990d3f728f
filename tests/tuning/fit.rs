//! `fit`, and the fits that a run makes by itself.

use serde_json::{Value, json};

use crate::{
    rig::Folder,
    support::{stderr, stdout},
};

#[test]
fn weights_fitted_to_stored_games_or_to_their_records_beat_random_play() {
    let tournament = json!({"pairs": 40});
    let folder = Folder::new(json!({"generations": 2, "max_plies": 100, "tournament": tournament}));
    folder.succeed("tune run.toml");
    folder.succeed("fit --run latest --features rich --out stored.json");
    folder.succeed("export games --out games.pgn");
    folder.succeed("fit games.pgn --game-type Base --out recorded.xml");
    assert_eq!(folder.json("stored.json")["features"], "rich");
    for file in ["stored.json", "recorded.xml"] {
        let words = format!("match {file} random --game-type Base --depth 1 --pairs 30 --json");
        let result: Value = serde_json::from_slice(&folder.succeed(&words).stdout).unwrap();
        assert!(result["elo_low"].as_f64() > Some(200.0), "{file}: {result}");
    }
}

#[test]
fn a_fit_with_nothing_to_learn_from_says_why() {
    let folder = Folder::new(json!({"generations": 1}));
    folder.write("open.txt", "Base;InProgress;Black[1];wS1\nnonsense;wS1\n");
    let refusal = folder.refusal("fit open.txt --game-type Base");
    for cause in [
        "1 with no result",
        "1 that could not be read",
        "no finished game",
    ] {
        assert!(refusal.contains(cause), "{refusal}");
    }
    folder.succeed("tune run.toml");
    assert!(
        folder
            .refusal("fit")
            .contains("no tournament games of Base+MLP")
    );
    let few = folder.succeed("fit --game-type Base");
    assert!(stderr(&few).contains("are few") && stdout(&few).contains("a fit to"));
}

#[test]
fn immigrants_arrive_and_dropping_old_moves_does_not_change_them() {
    let config = json!({"generations": 15, "max_plies": 80, "fit": {"games": 100}});
    let [all, few] = [(); 2].map(|()| Folder::new(config.clone()));
    let mut dropping = config.clone();
    dropping["keep_moves"] = json!(0);
    few.configure(dropping);
    let immigrants = "SELECT hex(weights) FROM individuals WHERE origin = 'immigrant'";
    let [with_all, with_few] = [&all, &few].map(|folder| {
        folder.succeed("tune run.toml");
        folder.sql(immigrants)
    });
    assert!(with_all.len() > 5 && with_all == with_few);
    let moves = "SELECT count(*) FROM moves";
    assert!(few.number(moves) < all.number(moves));
}
