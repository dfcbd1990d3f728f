use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use hivetune::formats;
use hivetune::hive::{Board, GameType};
use serde_json::Value;

use crate::support::{self, Process};
use crate::{run, succeed};

const ONE_ANT: &str = "Base+LP;InProgress;Black[1];wA1";
/// Black's queen is surrounded.
pub const WON: &str = r"Base;WhiteWins;Black[7];wA1;bG1 wA1-;wQ -wA1;bQ bG1-;wA2 \wQ;bG2 bG1/;wA3 /wQ;bG3 bG1\;wG1 -wQ;bS1 bQ/;wA2 bQ-;bS2 \bS1;wA3 bQ\";

fn objects(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The start and end weights that apply to a game type.
fn numbers(loaded: &formats::Loaded, game_type: GameType) -> Vec<f64> {
    let applying = loaded
        .model
        .weights
        .iter()
        .filter(|(feature, _)| feature.applies_to(game_type));
    applying
        .flat_map(|(_, weight)| [weight.start, weight.end])
        .collect()
}

#[test]
fn json_has_the_score_the_metrics_and_the_features() {
    let args = ["eval", "--weights", "weights.json", "--json"];
    let results = objects(&succeed(&args, format!("{ONE_ANT}\n{WON}\n")));
    assert_eq!(results[0]["score"], 0.5);
    assert_eq!(results[0]["metrics"]["wA1"][0], 1);
    assert_eq!(results[0]["features"]["SoldierAnt.InPlayWeight"], 1);
    assert_eq!(results[1]["score"], f64::MAX);
}

#[test]
fn a_bad_line_keeps_its_place_and_fails_the_command() {
    let input = format!("\u{feff}{ONE_ANT}\r\n\r\n{ONE_ANT};bA2 wA1-\r\nBase\r\nBase\r\n{WON}");
    let output = run(&["eval", "--weights", "weights.json"], input);
    assert_eq!(support::stdout(&output), "0.5\nerror\n0\n0\ninf\n");
    let logs = support::stderr(&output);
    assert!(logs.contains("line 3: move 2"), "{logs}");
    assert_eq!(logs.matches("no weights for Base,").count(), 1);
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut command = support::hivetune();
    command.args(["eval", "--weights", "hand"]);
    let mut eval = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
    eval.stdin.as_mut().unwrap().write_all(b"Base\r\n").unwrap();
    let mut answers = BufReader::new(eval.stdout.take().unwrap()).lines();
    let reader = std::thread::spawn(move || answers.next().unwrap().unwrap());
    support::wait_for("an answer", || reader.is_finished().then_some(()));
    assert_eq!(reader.join().unwrap(), "0");
}

#[test]
fn scores_and_metrics_are_mzingas() {
    let Some(reference) = support::reference() else {
        return;
    };
    let config = reference.join("mzinga-weights/DefaultEngineConfig.xml");
    let config = config.to_str().unwrap();
    let positions = objects(&fs::read_to_string(reference.join("positions.jsonl")).unwrap());
    let games: Vec<&str> = positions
        .iter()
        .map(|line| line["game"].as_str().unwrap())
        .collect();
    let results = objects(&succeed(
        &["eval", "--weights", config, "--json"],
        games.join("\n"),
    ));
    assert_eq!((results.len(), positions.len()), (1492, 1492));
    let file = formats::WeightsFile::open(config).unwrap();
    for ((game, expected), result) in games.iter().zip(&positions).zip(&results) {
        let game_type = game.parse::<Board>().unwrap().game_type();
        let weights = numbers(&file.for_game(game_type).unwrap(), game_type);
        let largest = weights
            .iter()
            .fold(0.0, |largest, weight| weight.abs().max(largest));
        let error = result["score"].as_f64().unwrap() - expected["score"].as_f64().unwrap();
        assert!(error.abs() <= largest / 10_000.0, "{game}: off by {error}");
        assert_eq!(result["metrics"], expected["metrics"], "{game}");
    }
}

#[test]
fn all_of_mzingas_files_load_and_survive_every_export() {
    let Some(reference) = support::reference() else {
        return;
    };
    let folders = ["mzinga-weights", "mzinga-weights/profiles"];
    let entries = folders
        .iter()
        .flat_map(|folder| fs::read_dir(reference.join(folder)).unwrap());
    let paths: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    assert_eq!(paths.len(), 6);
    for path in paths.iter().map(|path| path.to_str().unwrap()) {
        let formats = ["json", "mzinga", "profile", "csv"].into_iter().cycle();
        for (game_type, format) in GameType::ALL.into_iter().zip(formats) {
            let first = formats::load(path, game_type).unwrap();
            assert!(first.warnings.is_empty(), "{:?}", first.warnings);
            let name = game_type.to_string();
            let text = succeed(
                &[
                    "export",
                    "--from",
                    path,
                    "--game-type",
                    &name,
                    "--format",
                    format,
                ],
                "",
            );
            let file = formats::WeightsFile::parse(format, &text).unwrap();
            let again = file.for_game(game_type).unwrap();
            assert_eq!(numbers(&again, game_type), numbers(&first, game_type));
        }
    }
}
