//! Training data out: `selfplay`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirEntry, File};
use std::io::Read;
use std::os::{fd::OwnedFd, unix::net::UnixStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use hivetune::hive::Board;
use serde_json::{Value, json};

use crate::{
    rig::Folder,
    support::{self, Process, stderr, stdout},
};

const QUICK: &str = "selfplay --depth 1 --quiescence 0 --features rich --positions 600";

type Row = BTreeMap<String, String>;

fn rows(folder: &Folder, name: &str) -> Vec<Row> {
    let reader = csv::Reader::from_path(folder.path(name)).unwrap();
    reader.into_deserialize().map(Result::unwrap).collect()
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

#[test]
fn each_row_follows_from_the_one_before_and_has_what_eval_gives() {
    let folder = Folder::new(json!({}));
    folder.succeed(&format!("{QUICK} --out a.csv"));
    let rows = rows(&folder, "a.csv");
    assert_eq!(rows.len(), 600);
    let positions: Vec<_> = rows.iter().map(|row| row["position"].as_str()).collect();
    assert_eq!(BTreeSet::from_iter(&positions).len(), 600);

    folder.write("positions.txt", positions.join("\n"));
    let mut eval = folder.command("eval --features rich");
    eval.stdin(File::open(folder.path("positions.txt")).unwrap());
    let measured = stdout(&eval.output().unwrap());
    let mut wins = 0;
    for (pair, line) in rows.windows(2).zip(measured.lines()) {
        let (row, next) = (&pair[0], &pair[1]);
        let measured: Value = serde_json::from_str(line).unwrap();
        for (name, value) in measured["features"].as_object().unwrap() {
            assert_eq!(row[name], value.to_string(), "{name}");
        }
        let place =
            |(piece, at): (&String, &Value)| format!("{piece}:{}:{}:{}", at[0], at[1], at[2]);
        let places = measured["coordinates"].as_object().unwrap().iter();
        assert_eq!(
            row["coordinates"],
            places.map(place).collect::<Vec<_>>().join(" ")
        );
        assert_eq!(row["turn"], measured["turn"]);

        let mut board: Board = row["position"].parse().unwrap();
        board.play(board.parse_move(&row["best"]).unwrap()).unwrap();
        if row["game"] == next["game"] {
            assert_eq!(board.to_string(), next["position"]);
        } else if let Some(winner) = board.outcome().and_then(|outcome| outcome.winner()) {
            let expected = [["1", "1", ""], ["0", "-1", ""]][winner.index()];
            assert_eq!([&row["result"], &row["forced"], &row["score"]], expected);
            wins += 1;
        }
    }
    assert!(wins > 2 && measured.lines().count() == 600);
}

#[test]
fn the_seed_alone_decides_the_file() {
    let folder = Folder::new(json!({}));
    for (name, threads, seed) in [("a.npz", "1", 1), ("b.npz", "3", 1), ("c.npz", "3", 2)] {
        let mut command = folder.command(&format!("{QUICK} --seed {seed} --out {name}"));
        assert!(
            command
                .env("RAYON_NUM_THREADS", threads)
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert!(bytes(&folder, "a.npz") == bytes(&folder, "b.npz"));
    assert!(bytes(&folder, "a.npz") != bytes(&folder, "c.npz"));
}

#[test]
fn an_npz_file_gives_its_games_and_scores_back() {
    let folder = Folder::new(json!({}));
    folder.succeed(&format!("{QUICK} --out a.npz"));
    folder.succeed(&format!("{QUICK} --out a.csv"));
    folder.succeed("selfplay a.npz --no-search --features rich --positions 600 --out b.csv");
    let mut expected = rows(&folder, "a.csv");
    for row in &mut expected {
        row.insert("best".into(), String::new());
    }
    assert!(rows(&folder, "b.csv") == expected);

    assert!(
        folder
            .refusal("fit a.csv")
            .contains("a.csv has positions and not games")
    );
    folder.write("cut.npz", &bytes(&folder, "a.npz")[..2000]);
    assert!(folder.refusal("fit cut.npz").contains("cut.npz: "));
    assert!(
        folder
            .refusal(&format!("{QUICK} --out a.txt"))
            .contains(".csv or .npz")
    );
}

#[test]
fn a_run_and_its_records_give_the_same_games() {
    let folder = Folder::new(json!({"generations": 2}));
    folder.succeed("tune run.toml");
    folder.succeed("export games --out games.pgn");
    folder.succeed("selfplay --run latest --no-search --out run.csv");
    folder.succeed("selfplay games.pgn games.pgn --game-type Base --depth 1 --out records.csv");
    folder.succeed("selfplay games.pgn --game-type Base --depth 1 --out once.csv");
    assert!(bytes(&folder, "records.csv") == bytes(&folder, "once.csv"));

    let [of_run, of_records] = ["run.csv", "records.csv"].map(|name| rows(&folder, name));
    let key = |row: &Row| ["position", "played", "result"].map(|name| row[name].clone());
    let recorded = BTreeSet::from_iter(of_records.iter().map(key));
    assert!(of_run.len() > 500 && of_run.iter().all(|row| recorded.contains(&key(row))));
    for row in of_run.iter().chain(&of_records) {
        assert_eq!(row["score"].parse::<f64>().is_ok(), row["forced"] == "0");
        assert!(!row["best"].is_empty(), "{row:?}");
    }
}

#[test]
fn numpy_finds_in_the_npz_what_the_csv_has() {
    let has_numpy = Command::new("python3")
        .args(["-c", "import numpy"])
        .output();
    if !has_numpy.is_ok_and(|output| output.status.success()) {
        return support::skip("NumPy is not installed");
    }
    let folder = Folder::new(json!({}));
    folder.succeed(&format!("{QUICK} --out a.npz"));
    folder.succeed(&format!("{QUICK} --out a.csv"));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tuning/compare_npz.py");
    let mut python = Command::new("python3");
    python
        .arg(script)
        .args(["a.npz", "a.csv"].map(|name| folder.path(name)));
    let output = python.output().unwrap();
    assert_eq!(stdout(&output), "600 rows agree\n", "{}", stderr(&output));
}

#[test]
fn a_temperature_varies_the_games_repeatably_and_a_policy_does_not() {
    let folder = Folder::new(json!({}));
    let other_moves = |name: &str, flags: &str| {
        folder.succeed(&format!("{QUICK} {flags} --out {name}"));
        let rows = rows(&folder, name);
        rows.iter()
            .filter(|row| row["played"] != row["best"])
            .count()
    };
    assert_eq!(other_moves("best.csv", ""), 0);
    assert_eq!(other_moves("policy.csv", "--policy"), 0);
    let mut with_policy = rows(&folder, "policy.csv");
    for row in &mut with_policy {
        assert!(row.remove("policy").is_some() && row.remove("move_scores").is_some());
    }
    assert!(with_policy == rows(&folder, "best.csv"));

    let cool = other_moves("cool.csv", "--temperature 0.5");
    assert!(0 < cool && cool < other_moves("warm.csv", "--temperature 4"));
    let mut again = folder.command(&format!("{QUICK} --temperature 4 --out again.csv"));
    let status = again.env("RAYON_NUM_THREADS", "1").status().unwrap();
    assert!(status.success() && bytes(&folder, "again.csv") == bytes(&folder, "warm.csv"));
    let mut negative = folder.command(&format!("{QUICK} --temperature -1 --out a.csv"));
    let refusal = stderr(&negative.output().unwrap());
    assert!(refusal.contains("from 0 to"), "{refusal}");
}

#[test]
fn stdout_may_be_a_socket() {
    let folder = Folder::new(json!({}));
    folder.succeed(&format!("{QUICK} --out a.csv"));
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    let mut command = folder.command(&format!("{QUICK} --out -"));
    let mut child = Process::spawn(command.stdout(OwnedFd::from(theirs)));
    drop(command);
    let mut received = Vec::new();
    ours.read_to_end(&mut received).unwrap();
    assert!(child.wait().unwrap().success() && received == bytes(&folder, "a.csv"));
}

#[test]
fn the_output_is_never_an_input() {
    let folder = Folder::new(json!({}));
    folder.succeed(&format!("{QUICK} --out a.npz"));
    folder.succeed("export --from hand --out weights.csv");
    let before = ["a.npz", "weights.csv"].map(|name| bytes(&folder, name));
    for words in [
        "selfplay a.npz --no-search --out ./a.npz",
        &format!("{QUICK} --weights weights.csv --out weights.csv"),
    ] {
        assert!(!folder.command(words).output().unwrap().status.success());
    }
    assert!(["a.npz", "weights.csv"].map(|name| bytes(&folder, name)) == before);
}

#[test]
fn an_interruption_leaves_a_complete_file_and_puts_the_part_beside_it() {
    let folder = Folder::new(json!({}));
    folder.succeed(&format!("{QUICK} --out out/a.csv"));
    let complete = bytes(&folder, "out/a.csv");
    let endless = "selfplay --depth 1 --quiescence 0 --weights hand --positions 1000000000";
    let mut command = folder.command(&format!("{endless} --out out/a.csv"));
    let mut child = Process::spawn(command.env("RAYON_NUM_THREADS", "1"));
    let files = || fs::read_dir(folder.path("out")).unwrap().flatten();
    support::wait_for("the first games", || {
        let is_long = |file: &DirEntry| {
            let length = file.metadata().map_or(0, |file| file.len());
            length > 2 * complete.len() as u64 && file.path().extension().is_none()
        };
        files().find(is_long)
    });
    child.signal("INT");
    assert!(!child.wait().unwrap().success());
    assert!(bytes(&folder, "out/a.csv") == complete);
    assert!(rows(&folder, "out/a.part-1.csv").len() > 600);
    // The third file has the games, from which the same command goes on.
    assert!(files().count() == 3 && journal(&folder).is_some());
}

/// The games of an unfinished file in the folder `out`.
fn journal(folder: &Folder) -> Option<PathBuf> {
    let files = fs::read_dir(folder.path("out")).ok()?.flatten();
    let mut paths = files.map(|file| file.path());
    paths.find(|path| path.extension().is_some_and(|found| found == "resume"))
}

fn pairs_kept(folder: &Folder) -> usize {
    let text = journal(folder).and_then(|path| fs::read_to_string(path).ok());
    text.unwrap_or_default().matches("]\n").count()
}

/// Starts an endless command, and lets it run until it has kept more than so many pairs.
fn play_beyond(folder: &Folder, words: &str, pairs: usize) -> Process {
    let mut command = folder.command(&format!("{words} --positions 1000000000"));
    let process = Process::spawn(command.stderr(Stdio::null()));
    support::wait_for("more games", || (pairs_kept(folder) > pairs).then_some(()));
    process
}

#[test]
fn after_kills_the_same_command_writes_the_file_of_an_unbroken_one() {
    let folder = Folder::new(json!({}));
    let games =
        "selfplay --depth 1 --quiescence 0 --weights hand --max-plies 30 --policy --temperature 1";
    let words = format!("{games} --workers 1 --out out/a.csv");
    let first = play_beyond(&folder, &words, 1);
    let twin = folder.refusal(&format!("{words} --positions 5"));
    assert!(twin.contains("another command is writing"), "{twin}");
    drop(first);

    // The last line is cut short, as by a kill in the middle of a write.
    let path = journal(&folder).unwrap();
    let kept = fs::read(&path).unwrap();
    fs::write(&path, &kept[..kept.len() - 9]).unwrap();
    drop(play_beyond(&folder, &words, pairs_kept(&folder) + 1));
    let other = folder.succeed(&format!("{words} --positions 5 --seed 2"));
    assert!(stderr(&other).contains("is left as it is") && path.exists());

    let positions = format!("--positions {}", (pairs_kept(&folder) + 3) * 2 * 24);
    folder.succeed(&format!("{games} {positions} --workers 3 --out whole.csv"));
    folder.succeed(&format!("{words} {positions}"));
    assert!(bytes(&folder, "out/a.csv") == bytes(&folder, "whole.csv"));
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 1);
}

#[test]
fn games_that_were_kept_are_not_played_again() {
    let folder = Folder::new(json!({}));
    let words = "selfplay --depth 1 --quiescence 0 --weights hand --out out/a.npz";
    drop(play_beyond(&folder, &format!("{words} --workers 1"), 3));
    // No worker can be reached through a port that nobody listens on.
    let broker = format!("--nats nats://127.0.0.1:{}", support::free_port());
    let mut command = folder.command(&format!("{words} --positions 50 --workers 0 {broker}"));
    let mut process = Process::spawn(command.stderr(Stdio::null()));
    assert!(support::wait_for("the end", || process.try_wait().unwrap()).success());
    let resumed = bytes(&folder, "out/a.npz");
    folder.succeed(&format!("{words} --positions 50"));
    assert!(resumed == bytes(&folder, "out/a.npz"));
}

#[test]
fn games_begin_from_a_book_and_go_on_beyond_it() {
    let folder = Folder::new(json!({}));
    folder.succeed("book build --size 8 --out book.txt");
    let listed = stdout(&folder.succeed("book list book.txt"));
    folder.succeed(&format!(
        "{QUICK} --max-plies 30 --book book.txt --out a.csv"
    ));
    let mut rows = rows(&folder, "a.csv");
    rows.dedup_by_key(|row| row["game"].clone());
    let moves = |game: &str| format!("{};", game.splitn(4, ';').last().unwrap());
    let starts: Vec<_> = rows.iter().map(|row| moves(&row["position"])).collect();
    let lines: Vec<_> = listed.lines().map(moves).collect();
    assert!(lines.contains(&starts[0]) && starts.len() > lines.len());
    for start in &starts {
        assert!(lines.iter().any(|line| start.starts_with(line)), "{start}");
    }
    assert_eq!(starts.iter().collect::<BTreeSet<_>>().len(), starts.len());
}

#[test]
fn a_reader_that_has_seen_enough_ends_it_with_no_word() {
    let folder = Folder::new(json!({}));
    let mut command = folder.command(&format!("{QUICK}000 --out -"));
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    let said = stderr(&output);
    assert!(output.status.success() && !said.contains("WARN"), "{said}");
}
