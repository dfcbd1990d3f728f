//! `--minutes` bounds a run with its ending. These runs would take hours without the limit, so
//! the tests assert what was cut short, and not how long anything took.

use serde_json::json;

use crate::{rig::Folder, support::stdout};

#[test]
fn a_final_proof_that_does_not_fit_is_cut_short_and_published() {
    let folder = Folder::new(json!({"proof": {"final_pairs": 100_000}}));
    let said = stdout(&folder.succeed("tune run.toml --minutes 0.15"));
    let proof = "FROM contests WHERE kind = 'final' AND state = 'finished'";
    let games = folder.number(&format!("SELECT games {proof}"));
    assert!(0.0 < games && games < 200_000.0, "{games}");
    assert!(said.contains(&format!("{games} fresh games")), "{said}");
    assert_eq!(
        folder.sql("SELECT message FROM runs"),
        ["reached 0.15 minutes"]
    );
    folder.assert_sound();

    let server = folder.serve();
    assert_eq!(server.get("runs/1")["limits"][0]["reached"], true);
    let generation = server.get("runs/1")["generation"].as_u64().unwrap();
    server.post("runs/1/extend", json!({"generations": 2}));
    server.reach_generation(1, generation + 2);
}

#[test]
fn a_fit_that_came_too_late_for_a_run_s_ending_does_not_reopen_it_in_an_extension() {
    let folder = Folder::new(json!({"generations": 4}));
    folder.succeed("tune run.toml");
    // To the run, this is as if its last fit had been dropped for lack of time.
    let hidden = "UPDATE individuals SET name = 'other' WHERE name = 'g4.fit' RETURNING name";
    assert_eq!(folder.sql(hidden), ["other"]);
    let ending = || folder.sql("SELECT kind FROM contests WHERE generation = 4");
    let before = ending();
    folder.succeed("tune run.toml --generations 6");
    assert_eq!(ending(), before);
}

#[test]
fn a_tournament_that_does_not_fit_is_rated_as_far_as_it_came() {
    let folder = Folder::new(json!({"tournament": {"pairs": 10_000}, "search": {"depth": 2}}));
    folder.succeed("tune run.toml --minutes 0.05");
    let tournament = "FROM contests WHERE kind = 'tournament' AND state = 'finished'";
    let share = folder.number(&format!("SELECT 0.5 * games / planned_pairs {tournament}"));
    assert!(0.0 < share && share < 1.0, "{share}");
    assert_eq!(folder.number("SELECT generation FROM runs"), 1.0);
    folder.assert_sound();
}

#[test]
fn a_run_ends_at_its_limit_even_if_no_game_has() {
    let folder = Folder::new(json!({"search": {"depth": 8, "quiescence": 12}}));
    folder.succeed("tune run.toml --minutes 0.01");
    assert_eq!(
        folder.sql("SELECT concat_ws(' ', state, games) FROM runs"),
        ["finished 0"]
    );
}

#[test]
fn no_game_goes_to_hand_against_itself() {
    for features in ["mzinga", "rich", "classic"] {
        let unbeatable = json!({"sprt": [900, 1000]});
        let folder =
            Folder::new(json!({"features": features, "generations": 1, "challenge": unbeatable}));
        folder.succeed("tune run.toml");
        assert_eq!(folder.json("champion.json")["provenance"]["generation"], 0);
        assert_eq!(
            folder.sql("SELECT kind FROM contests WHERE kind IN ('proof', 'final', 'ladder')"),
            [""; 0]
        );
    }
}
