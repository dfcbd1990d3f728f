use std::collections::HashSet;
use std::fs;

use serde_json::json;

use crate::support::{hivetune, stderr, stdout};
use crate::{assert_refused, command, report, run};

#[test]
fn the_result_is_from_the_first_players_side() {
    let result = report(&["hand", "random"], "--depth 1 --pairs 20");
    let count = |name: &str| result[name].as_u64().unwrap();
    let figure = |name: &str| result[name].as_f64().unwrap();
    assert_eq!(count("games"), 40);
    assert_eq!(count("wins") + count("draws") + count("losses"), 40);
    let pairs: [u64; 5] = serde_json::from_value(result["pentanomial"].clone()).unwrap();
    let half_points: u64 = (0..).zip(pairs).map(|(points, count)| points * count).sum();
    assert_eq!(half_points, 2 * count("wins") + count("draws"));
    assert!(0.0 < figure("elo_low") && figure("elo_low") < figure("elo"));
    assert!(figure("elo") < figure("elo_high") && figure("los") > 0.99);
    assert!(report(&["random", "hand"], "--depth 1 --pairs 20")["elo_high"].as_f64() < Some(0.0));
}

#[test]
fn the_seed_decides_the_result_and_the_workers_do_not() {
    let play = |flags| {
        report(
            &["hand", "random"],
            &format!("--nodes 100 --sprt 0,50 {flags}"),
        )
    };
    let alone = play("--workers 1");
    assert_eq!(alone["sprt"]["verdict"], "H1");
    assert!(alone["games"].as_u64() < Some(200));
    assert_eq!(alone, play("--workers 4"));
    assert_ne!(alone["mean_plies"], play("--seed 2")["mean_plies"]);
}

#[test]
fn a_player_chooses_its_kind_of_search_and_its_margins() {
    let elo = |player, flags| {
        let flags = format!("--nodes 300 --pairs 3 --max-plies 80 {flags}");
        let result = report(&[player, "hand"], &flags);
        let is_mirrored = result["pentanomial"] == json!([0, 0, 3, 0, 0]);
        (is_mirrored, result["mean_plies"].clone())
    };
    let (exact, selective) = (
        elo("hand @search=Exact", ""),
        elo("hand", "--search selective"),
    );
    assert!(exact.0 && selective.0 && exact != selective);
    assert_eq!(elo("hand @margin.futility_depth=0", ""), exact);
    assert_ne!(
        elo("hand @margin.futility_depth=0", "--search selective"),
        selective
    );
    assert_ne!(elo("hand @search=selective", ""), exact);
    for (player, cause) in [
        ("hand @search=fast", "expected exact or selective"),
        ("hand @margin.futile=1", "there is no margin \"futile\""),
        (
            "hand @margin.futility_depth=1.5",
            "futility_depth must be a whole number from 0 to 8",
        ),
    ] {
        assert_refused(&[player, "hand"], "", 1, cause);
    }
}

#[test]
fn a_player_is_found_no_better_than_itself() {
    let result = report(&["hand", "hand"], "--depth 1 --max-plies 30 --sprt -10,40");
    assert_eq!((&result["elo"], &result["los"]), (&json!(0.0), &json!(0.5)));
    assert_eq!(result["sprt"]["verdict"], "H0");
}

#[test]
fn the_text_report_has_every_figure() {
    let text = stdout(&run(
        &["hand", "random"],
        "--time 0.001 --pairs 1 --max-plies 12 --sprt 0,5",
    ));
    for expected in [
        "0.001 s a move",
        "As White",
        "As Black",
        "Pairs",
        "Elo",
        "LOS",
        "undecided",
    ] {
        assert!(text.contains(expected), "{expected:?} is not in: {text}");
    }
}

#[test]
fn a_round_robin_rates_everyone_against_hand() {
    let (players, flags) = (["random", "hand", "RANDOM"], "--depth 1 --pairs 8");
    let result = report(&players, flags);
    assert_eq!(result["games"], 48);
    assert_eq!(result["matches"].as_array().unwrap().len(), 3);
    let table = result["players"].as_array().unwrap();
    assert_eq!(
        (&table[0]["name"], &table[0]["elo"]),
        (&json!("hand"), &json!(0.0))
    );
    assert!(table[1]["elo_high"].as_f64() < Some(0.0));
    assert!(table.iter().all(|row| row["games"] == 32));
    assert!(stdout(&run(&players, flags)).contains("   1  hand"));
}

#[test]
fn saved_games_read_back_and_no_opening_repeats() {
    let folder = tempfile::tempdir().unwrap();
    let [list, pgn] = ["games.txt", "games.PGN"].map(|name| {
        let path = folder.path().join(name);
        report(
            &["hand", "hand"],
            &format!(
                "--depth 1 --pairs 6 --max-plies 40 --save {}",
                path.display()
            ),
        );
        path
    });
    let games = fs::read_to_string(list).unwrap();
    assert_eq!(games.lines().count(), 12);
    assert_eq!(games.lines().collect::<HashSet<_>>().len(), 6);
    assert!(
        fs::read_to_string(&pgn)
            .unwrap()
            .contains("[White \"hand\"]")
    );
    assert_eq!(
        stdout(&hivetune().arg("records").arg(pgn).output().unwrap()),
        games
    );
}

#[test]
fn mistakes_are_refused_before_any_game() {
    let two = ["hand", "random"];
    assert_refused(&["hand"], "", 2, "2 to 100 players");
    assert_refused(&two, "--depth 1 --nodes 5", 2, "cannot be used with");
    assert_refused(&two, "--pairs 0", 2, "--pairs");
    assert_refused(&two, "--workers 0", 2, "--workers");
    assert_refused(&two, "--time nan", 2, "expected seconds");
    assert_refused(&two, "--sprt 5,0", 2, "less than");
    assert_refused(&["hand", "hand", "hand"], "--sprt 0,5", 2, "two players");
    assert_refused(&["hand", "absent.json"], "", 1, "absent.json");
    assert_refused(&two, "--book absent.txt", 1, "absent.txt");
    assert_refused(&two, "--max-plies 1", 1, "the ply limit is 1");
    assert_refused(&two, "--save Cargo.toml/games.pgn", 1, "games.pgn");
}

#[test]
fn each_player_has_its_own_limit_and_name() {
    let players = ["hand @depth=2 @name=deep", "hand @quiescence=0"];
    let flags = "--depth 1 --game-type Base --pairs 6 --max-plies 80";
    let result = report(&players, flags);
    assert_eq!([&result["a"], &result["b"]], ["deep", "hand @quiescence=0"]);
    let search = "depth 2, quiescence 2 against depth 1, quiescence 0";
    assert_eq!(result["search"], search);
    assert!(result["elo_low"].as_f64() > Some(0.0), "{result}");
    assert_eq!(result["warnings"], json!([]));
}

#[test]
fn identical_players_get_names_that_differ_and_a_warning() {
    let output = run(&["hand", "hand"], "--depth 1 --pairs 2 --max-plies 20");
    assert!(stdout(&output).starts_with("hand against hand #2\n"));
    assert!(stderr(&output).contains("probably identical"));
}

#[test]
fn a_gauntlet_against_a_folder_has_a_narrow_table_however_long_the_names_are() {
    let folder = tempfile::Builder::new()
        .prefix(&"long".repeat(30))
        .tempdir()
        .unwrap();
    for name in ["a.json", "b.json"] {
        let weights = r#"{"weights": {"Spider.InPlayWeight": 1}}"#;
        fs::write(folder.path().join(name), weights).unwrap();
    }
    let players = ["random", folder.path().to_str().unwrap(), "hand"];
    let flags = "--gauntlet --depth 1 --pairs 1 --max-plies 12";
    let result = report(&players, flags);
    let meetings = result["matches"].as_array().unwrap();
    assert!(meetings.len() == 3 && meetings.iter().all(|meeting| meeting["a"] == "random"));
    assert!(meetings[1]["b"].as_str().unwrap().ends_with("b.json"));
    assert_eq!(result["anchor"], "random");
    let text = stdout(&run(&players, flags));
    let (introductions, table) = text.split_once("\n\n").unwrap();
    assert!(introductions.contains(players[1]), "{text}");
    assert!(
        table.lines().all(|line| line.chars().count() <= 105),
        "{text}"
    );
}

#[test]
fn adjudication_ends_games_sooner_and_is_saved_as_their_ending() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("games.pgn");
    let (players, flags) = (
        ["hand", "hand @quiescence=0"],
        "--depth 1 --game-type Base --pairs 4",
    );
    let whole = report(&players, flags);
    let cut = report(
        &players,
        &format!("{flags} --adjudicate 50,2 --save {}", saved.display()),
    );
    assert!(cut["mean_plies"].as_f64() < whole["mean_plies"].as_f64());
    let tagged = fs::read_to_string(saved)
        .unwrap()
        .matches("\"adjudicated\"")
        .count();
    assert_eq!(cut["endings"]["adjudicated"], tagged);
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_in_a_game_ends_the_match_with_its_cause_and_keeps_the_pairs_so_far() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("games.txt");
    let flags = format!(
        "--depth 1 --max-plies 21 --workers 1 --json --save {}",
        saved.display()
    );
    let output = command(&["hand", "random"], &flags)
        .env("HIVETUNE_PANIC_AT_MAX_PLIES", "21")
        .env("HIVETUNE_PANIC_AFTER_PAIRS", "3")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr(&output).contains("error: a game panicked: HIVETUNE_PANIC"));
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (&result["games"], &result["complete"]),
        (&json!(6), &json!(false))
    );
    assert_eq!(fs::read_to_string(saved).unwrap().lines().count(), 6);
}
