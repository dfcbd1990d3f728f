//! Limits and clocks hold, and the time that was used is told.

use std::{fs, process::Stdio, thread, time::Duration};

use serde_json::{Value, json};

use crate::support::{Process, stderr, stdout, wait_for};
use crate::{Folder, SHORT};

#[test]
fn a_steady_overshoot_forfeits_and_the_result_shows_each_sides_time() {
    let Some(folder) = Folder::new() else { return };
    let players = "'uhp:python3 habit.py slow 0.5' hand --time 0.01 --pairs 1";
    let result = folder.report(players);
    assert_eq!(result["forfeits"], json!({"a": {"overrun": 2}, "b": {}}));
    let mean = |side: &str| result["time"][side]["mean_seconds"].as_f64().unwrap();
    assert!(
        mean("a") > 0.3 && mean("b") > 0.0 && mean("b") < mean("a"),
        "{result}"
    );

    let text = stdout(&folder.succeed("match hand random --time 0.001 --pairs 1 --max-plies 10"));
    assert!(text.contains("Time      hand: 0."), "{text}");
    assert_eq!(
        folder.report(&format!("hand random {SHORT}"))["time"],
        json!({"a": null, "b": null})
    );
}

#[test]
fn an_engine_of_whole_seconds_is_refused_a_clock_that_it_would_lose_on() {
    let Some(folder) = Folder::new() else { return };
    let players = "'uhp:python3 habit.py whole-seconds' 'hand @depth=1' --pairs 1";
    let output = folder.run(&format!("match {players} --tc 10+0.1"));
    assert_eq!(
        (output.status.code(), stdout(&output).as_str()),
        (Some(1), "")
    );
    assert!(
        stderr(&output).contains("only whole seconds"),
        "{}",
        stderr(&output)
    );
    let result = folder.report(&format!("{players} --tc 10+1"));
    assert_eq!(result["forfeits"], json!({"a": {}, "b": {}}));
}

#[test]
fn a_match_that_was_stopped_for_longer_than_its_clock_has_no_forfeit() {
    let Some(folder) = Folder::new() else { return };
    let words = "match 'uhp:python3 habit.py pausing' 'hand @depth=1' --tc 3 --pairs 1 --max-plies 14 --json";
    let mut process = Process::spawn(folder.command(words).stdout(Stdio::piped()));
    wait_for("the engine's move", || {
        folder.path("seen.txt").exists().then_some(())
    });
    process.signal("STOP");
    thread::sleep(Duration::from_millis(3500));
    process.signal("CONT");
    fs::remove_file(folder.path("seen.txt")).unwrap();
    let result: Value = serde_json::from_reader(process.stdout.take().unwrap()).unwrap();
    assert_eq!(result["forfeits"], json!({"a": {}, "b": {}}));
    assert!(result["time"]["a"]["longest_seconds"].as_f64().unwrap() < 3.0);
}

#[test]
fn an_option_for_threads_is_set_to_one_unless_the_user_sets_it() {
    let Some(folder) = Folder::new() else { return };
    folder.report(&format!("'uhp:python3 habit.py threads' hand {SHORT}"));
    assert!(
        folder
            .read("seen.txt")
            .starts_with("options set Threads 1\noptions set num_threads 1\n")
    );
    folder.write("seen.txt", "");
    folder.report(&format!(
        "'uhp:python3 habit.py threads @threads=2' hand {SHORT}"
    ));
    let seen = folder.read("seen.txt");
    assert!(
        seen.contains("set Threads 2") && !seen.contains("set Threads 1"),
        "{seen}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn an_engines_cpu_time_counts_its_childrens_work_and_not_its_sleep() {
    let Some(folder) = Folder::new() else { return };
    let engines = ["uhp:python3 habit.py slow 1", "uhp:python3 habit.py busy"];
    let server = folder.serve(&format!(
        "--allow-engine '{}' --allow-engine '{}'",
        engines[0], engines[1]
    ));
    // Each makes four moves: 4 s of sleep, or 0.4 s of work.
    let [sleeping, working] = [1, 2].map(|id| {
        let body = json!({"players": [engines[id - 1], "random"], "pairs": 1, "max_plies": 10});
        server.accept("matches", body);
        server.ended(&format!("matches/{id}"))["cpu_seconds"]
            .as_f64()
            .unwrap()
    });
    assert!(sleeping < 1.5 && working > 0.35, "{sleeping} {working}");
}

#[test]
fn scores_with_a_decimal_comma_and_a_typographic_minus_adjudicate() {
    let Some(folder) = Folder::new() else { return };
    let players = "'uhp:python3 habit.py winning' 'uhp:python3 habit.py losing'";
    let endings =
        |lead| folder.report(&format!("{players} {SHORT} --adjudicate {lead},2"))["endings"].take();
    assert_eq!(endings("9.4"), json!({"adjudicated": 2}));
    assert_eq!(endings("9.6")["adjudicated"], Value::Null);
}

#[test]
fn a_saved_game_has_its_time_control() {
    let Some(folder) = Folder::new() else { return };
    for (words, tag) in [
        ("hand hand --tc 0:02+0.01", r#"[TimeControl "2+0.01"]"#),
        (
            "hand hand --tc 0+0.05 --data data",
            r#"[TimeControl "0+0.05"]"#,
        ),
        (
            "'hand @time=0.001' hand",
            r#"[BlackTimeControl "0.001/move"]"#,
        ),
    ] {
        folder.report(&format!("{words} --pairs 1 --max-plies 8 --save games.pgn"));
        assert!(
            folder.read("games.pgn").contains(tag),
            "{}",
            folder.read("games.pgn")
        );
    }
    let downloaded = folder
        .serve("--data data")
        .text("matches/1/games?format=pgn");
    assert!(
        downloaded.contains(r#"[TimeControl "0+0.05"]"#),
        "{downloaded}"
    );
}
