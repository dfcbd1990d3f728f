//! That a run gains, says whether it still does, and changes course when it does not.

use serde_json::json;

use crate::{
    rig::{Folder, tiny},
    support::stdout,
};

#[test]
fn a_run_on_its_own_schedule_ends_stronger_than_it_began_and_shows_it_on_its_ladder() {
    let folder = Folder::new(json!({}));
    // Only the searches are cheaper than by default.
    folder.write(
        "run.toml",
        "search.depth = 1\nproof = {final_pairs = 60, search.depth = 1}",
    );
    let output = folder.succeed("tune run.toml --features rich --game-type Base --generations 12");
    let provenance = &folder.json("champion.json")["provenance"];
    assert!(provenance["elo_low"].as_f64() > Some(0.0), "{provenance}");
    assert!(
        provenance["ladder"]["over_start"]["low"].as_f64() > Some(0.0),
        "{provenance}"
    );
    assert!(stdout(&output).contains("over the last doubling of CPU time"));
    assert!(folder.number("SELECT count(*) FROM champions JOIN individuals ON id = individual_id WHERE origin = 'fit'") > 0.0);
    assert_eq!(
        folder.number("SELECT count(*) FROM moves WHERE scores ISNULL"),
        0.0
    );

    let server = folder.serve();
    let ladder = server.get("runs/1/ladder");
    let ladder = ladder.as_array().unwrap();
    assert_eq!(
        (&ladder[0]["name"], &ladder[0]["elo"]),
        (&json!("hand"), &json!(0.0))
    );
    let top = &ladder.last().unwrap()["elo"];
    assert_eq!(top, &server.get("runs/1")["trend"]["over_start"]["elo"]);
    assert_eq!(top, &provenance["ladder"]["over_start"]["elo"]);
}

#[test]
fn a_run_that_cannot_gain_searches_deeper_and_then_says_what_to_try() {
    let folder = Folder::new(json!({}));
    folder.write(
        "run.toml",
        "game_type = 'Base'\nmax_plies = 20\nfit.every = 0\nproof.final_pairs = 0\nchallenge.pairs = 1\n\
         evolution = {population = 2, mutation = 0}\ntournament.pairs = 1",
    );
    // Each time, the run is made to believe that it has played for hours.
    let go_on = |work: u64, generations: u32| {
        folder.sql(&format!(
            "UPDATE checkpoints SET state = json_set(state, '$.progress.work', {work}, '$.progress.games', 50000)"
        ));
        stdout(&folder.succeed(&format!("tune run.toml --generations {generations}")))
    };
    folder.succeed("tune run.toml --generations 20");
    let searches = "SELECT DISTINCT search FROM contests WHERE kind = 'tournament' ORDER BY id";
    assert!(!go_on(1_000_000, 21).contains("Next:"));
    assert_eq!(
        folder.sql(searches),
        ["depth 2, quiescence 2", "depth 3, quiescence 2"]
    );

    let summary = go_on(3_000_000, 22);
    assert!(
        summary.contains("mzinga set has nothing more to give at depth 3"),
        "{summary}"
    );
    let trend = &folder.serve().get("runs/1")["trend"];
    assert_eq!(trend["state"], "flat");
    assert!(summary.contains(trend["advice"].as_str().unwrap()));
}

#[test]
fn the_champion_of_a_run_that_was_stopped_by_hand_can_be_measured() {
    let folder = Folder::new(json!({}));
    let server = folder.serve();
    server.post("runs", tiny(json!({"proof": {"final_pairs": 9}})));
    let measure = format!("runs --server {} measure 1", server.url);
    assert!(folder.refusal(&measure).contains("pause or stop it first"));
    server.run_when(1, |run| run["champion"]["generation"].as_u64() > Some(0));
    server.post("runs/1/stop", json!({}));

    folder.succeed(&measure);
    let is_measured =
        |run: &serde_json::Value| run["champion"]["games"] == 18 && run["activity"].is_null();
    assert_eq!(server.run_when(1, is_measured)["state"], "stopped");
    assert_eq!(server.get("runs/1/champion")["provenance"]["games"], 18);

    let generation = server.post("runs/1/resume", json!({}))["generation"].as_u64();
    server.reach_generation(1, generation.unwrap() + 3);
    server.stop();
    folder.assert_sound();
}

#[test]
fn more_minutes_extend_a_run() {
    let folder = Folder::new(json!({}));
    folder.succeed("tune run.toml --minutes 0.001");
    let minutes = folder.number("SELECT round(elapsed_seconds / 60 + 0.02, 3) FROM runs");
    folder.succeed(&format!("tune run.toml --minutes {minutes}"));
    assert_eq!(
        folder.sql("SELECT message FROM runs"),
        [format!("reached {minutes} minutes")]
    );
}
