//! Matches against outside engines, honest and not.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{BINARY, Process, program, stderr, stdout, wait_for};
use crate::{assert_refused, command, report, run};

const SHORT: &str = "--depth 1 --pairs 1 --max-plies 20";

struct Mock(TempDir);

impl Mock {
    fn new() -> Option<Self> {
        program("python3")?;
        Some(Self(tempfile::tempdir().unwrap()))
    }

    fn command(&self, manner: &str) -> String {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/matches/mock_engine.py");
        format!(
            "python3 '{script}' '{BINARY}' {manner} '{}/log'",
            self.0.path().display()
        )
    }

    fn player(&self, manner: &str, settings: &str) -> String {
        format!("uhp:{} {settings}", self.command(manner))
    }

    fn log(&self) -> String {
        fs::read_to_string(self.0.path().join("log")).unwrap_or_default()
    }

    fn pids(&self) -> Vec<String> {
        self.log()
            .lines()
            .filter_map(|line| Some(line.strip_prefix("pid ")?.to_owned()))
            .collect()
    }

    fn wait_until_gone(&self) {
        for pid in self.pids() {
            wait_for("the engine to die", || {
                let state = stdout(
                    &Command::new("ps")
                        .args(["-o", "stat=", "-p", &pid])
                        .output()
                        .unwrap(),
                );
                (state.trim().is_empty() || state.trim().starts_with('Z')).then_some(())
            });
        }
    }
}

fn assert_no_forfeit(result: &Value) {
    assert_eq!(result["forfeits"], json!({"a": {}, "b": {}}));
}

/// The mock fails in both games, so it must have been restarted for the second.
fn assert_forfeits(manner: &str, settings: &str, kind: &str, cause: &str) {
    let Some(mock) = Mock::new() else { return };
    let saved = mock.0.path().join("games.pgn");
    let flags = format!("{SHORT} --json --save {}", saved.display());
    let output = run(&["hand", &mock.player(manner, settings)], &flags);
    assert!(output.status.success(), "{}", stderr(&output));
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(result["wins"], 2);
    assert_eq!(result["forfeits"], json!({"a": {}, "b": {kind: 2}}));
    assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    assert!(fs::read_to_string(saved).unwrap().contains(cause));
    mock.wait_until_gone();
}

#[test]
fn a_crash_forfeits_with_the_engines_last_words() {
    assert_forfeits(
        "crash",
        "",
        "crash",
        "(exit status: 3) saying: out of cheese",
    );
}

#[test]
fn a_hang_forfeits() {
    assert_forfeits("hang", "@timeout=1", "hang", "within 1 s");
}

#[test]
fn an_overrun_forfeits() {
    assert_forfeits(
        "hang",
        "@time=1",
        "overrun",
        "`bestmove time 00:00:01` within 2.1 s",
    );
}

#[test]
fn a_flood_forfeits() {
    assert_forfeits("flood", "", "protocol", "passed 1 MB");
}

#[test]
fn a_cheat_forfeits() {
    assert_forfeits("cheat", "", "illegal_move", "it played `pass`");
    assert_forfeits("babble", "", "illegal_move", "it played `e2e4`");
}

#[test]
fn a_refusal_to_move_forfeits() {
    assert_forfeits("refuse", "", "protocol", "err no");
}

#[test]
fn forfeits_are_counted_in_the_text_report() {
    let Some(mock) = Mock::new() else { return };
    let text = stdout(&run(&[&mock.player("crash", ""), "hand", "random"], SHORT));
    assert!(
        text.lines()
            .any(|line| line.starts_with("Forfeits") && line.ends_with(": 4 crash")),
        "{text}"
    );
}

#[test]
fn our_own_engine_plays_as_its_weights_do() {
    let engine = format!("uhp:'{BINARY}' uhp --weights hand @quiescentsearchmaxdepth=1");
    let result = report(&[&engine, "hand"], "--depth 1 --quiescence 1 --pairs 4");
    assert_no_forfeit(&result);
    assert_eq!(result["pentanomial"], json!([0, 0, 4, 0, 0]));
}

#[test]
fn an_engine_gets_fair_options_its_own_options_and_its_own_limit() {
    let Some(mock) = Mock::new() else { return };
    let player = mock.player("chatty", "@depth=7 @Style=3");
    assert_no_forfeit(&report(
        &[&player, "hand"],
        "--nodes 50 --pairs 3 --max-plies 12 --workers 1",
    ));
    for expected in [
        "options set NumThreads 1\n",
        "options set Style 3\n",
        "bestmove depth 7\n",
    ] {
        assert!(
            mock.log().contains(expected),
            "{expected:?} is not in: {}",
            mock.log()
        );
    }
    assert_eq!(
        mock.pids().len(),
        3,
        "one start for the check, one for the record of its build, and one for all the games"
    );
    mock.wait_until_gone();
}

#[test]
fn a_fraction_of_a_second_is_spelt_as_the_engine_likes_and_never_rounded() {
    let Some(mock) = Mock::new() else { return };
    assert_no_forfeit(&report(
        &[&mock.player("seconds", "@time=0.25 @timeout=60"), "hand"],
        SHORT,
    ));
    assert!(mock.log().contains("bestmove seconds 0.25\n"));
    assert_refused(
        &[&mock.player("honest", "@time=0.25 @timeout=60"), "hand"],
        SHORT,
        1,
        "whole number",
    );
}

#[test]
fn loading_at_the_first_move_or_a_line_after_the_move_is_no_fault() {
    let Some(mock) = Mock::new() else { return };
    for (manner, settings) in [("lazy", "@time=1"), ("lazy", "@tc=2"), ("after", "")] {
        let players = [&mock.player(manner, settings), "hand"];
        assert_no_forfeit(&report(&players, "--depth 1 --pairs 1 --max-plies 10"));
    }
}

#[test]
fn copies_of_an_engine_start_one_at_a_time_and_a_slow_one_is_told_of_startup() {
    let Some(mock) = Mock::new() else { return };
    let players = [&mock.player("slow-start", ""), "hand"];
    report(&players, "--depth 1 --pairs 3 --max-plies 10 --workers 3");
    let log = mock.log();
    let events = log
        .lines()
        .filter(|line| line.starts_with("pid") || *line == "greeting");
    let events = String::from_iter(events.map(|line| &line[..1]));
    assert!(events.len() > 4 && !events.contains("pp"), "{events}");

    let hasty = mock.player("slow-start", "@startup=0.1");
    assert_refused(&[&hasty, "hand"], SHORT, 1, "longer with @startup=SECS");
}

#[test]
fn our_board_decides_when_a_game_is_drawn() {
    let Some(mock) = Mock::new() else { return };
    assert_no_forfeit(&report(&[&mock.player("early-draw", ""), "hand"], SHORT));
}

#[test]
fn what_cannot_play_fails_at_the_start() {
    assert_refused(
        &["uhp:./no-such-engine", "hand"],
        SHORT,
        1,
        "cannot be started",
    );
    assert_refused(&["uhp:echo hello", "hand"], SHORT, 1, "not a UHP engine");
    assert_refused(&["uhp:yes ok", "hand"], SHORT, 1, "no `id` line");
    assert_refused(&["uhp:yes", "hand"], SHORT, 1, "passed 1 MB");
    let Some(mock) = Mock::new() else { return };
    for (manner, settings, flags, expected) in [
        ("base", "", SHORT, "does not list Mosquito"),
        (
            "honest",
            "@Stile=2",
            SHORT,
            "no option Stile; it has NumThreads, Style",
        ),
        ("honest", "@Style=9", SHORT, "kept Style at 5"),
        ("honest", "", "--nodes 100", "no node limit"),
    ] {
        assert_refused(
            &["hand", &mock.player(manner, settings)],
            flags,
            1,
            expected,
        );
    }
}

#[test]
fn a_hung_engine_behind_a_script_dies_with_us() {
    for signal in ["KILL", "INT", "TERM"] {
        let Some(mock) = Mock::new() else { return };
        let player = format!("uhp:sh -c \"{}; true\"", mock.command("hang"));
        let mut process = Process::spawn(command(&[&player, "hand"], SHORT).stderr(Stdio::null()));
        wait_for("the engine to hang", || {
            mock.log().contains("hanging").then_some(())
        });
        process.signal(signal);
        assert!(!process.wait().unwrap().success());
        mock.wait_until_gone();
    }
}

#[test]
fn an_interrupted_match_reports_and_saves_its_games() {
    interrupt_with("INT");
}

#[test]
fn a_hang_up_reports_and_saves_the_games_too() {
    interrupt_with("HUP");
}

fn interrupt_with(signal: &str) {
    let Some(mock) = Mock::new() else { return };
    let saved = mock.0.path().join("games.txt");
    let flags = format!(
        "--depth 1 --pairs 1000000 --workers 1 --json --save {}",
        saved.display()
    );
    let mut process = Process::spawn(
        command(&[&mock.player("honest", ""), "hand"], &flags).stdout(Stdio::piped()),
    );
    wait_for("a few games", || {
        (mock.log().matches("newgame").count() > 4).then_some(())
    });
    process.signal(signal);
    let result: Value = serde_json::from_reader(process.stdout.take().unwrap()).unwrap();
    assert_eq!(process.wait().unwrap().code(), Some(1));
    assert_eq!(result["complete"], false);
    assert_eq!(
        result["games"],
        fs::read_to_string(saved).unwrap().lines().count()
    );
}

#[test]
fn a_game_clock_gives_each_engine_a_time_in_the_form_that_it_takes() {
    for (manner, first) in [
        ("seconds", "bestmove seconds 3.75\n"),
        ("honest", "bestmove time 00:00:03\n"),
    ] {
        let Some(mock) = Mock::new() else { return };
        let players = [&mock.player(manner, ""), "hand @depth=1"];
        let result = report(&players, "--tc 60+1 --pairs 1 --max-plies 12");
        assert_no_forfeit(&result);
        assert_eq!(result["entrants"][0]["search"], "60+1 s a game");
        let log = mock.log();
        assert_eq!(log.matches("newgame").count(), 2);
        for game in log.split("newgame").skip(1) {
            assert!(game.contains(first), "{game}");
        }
    }
}

#[test]
fn an_engine_whose_time_runs_out_forfeits() {
    let Some(mock) = Mock::new() else { return };
    let players = [&mock.player("hang", "@tc=0.5"), "hand"];
    let result = report(&players, SHORT);
    assert_eq!(result["forfeits"], json!({"a": {"overrun": 2}, "b": {}}));
}

#[test]
fn two_engines_are_said_to_use_no_quiescence_and_their_own_scores_can_adjudicate() {
    let Some(mock) = Mock::new() else { return };
    let players = [mock.player("winning", ""), mock.player("losing", "")];
    let result = report(
        &[&players[0], &players[1]],
        &format!("{SHORT} --adjudicate inf,2"),
    );
    assert_eq!(result["search"], "depth 1");
    assert_eq!(
        (&result["wins"], &result["mean_plies"]),
        (&json!(2), &json!(10.0))
    );
    assert_eq!(result["endings"], json!({"adjudicated": 2}));
}
