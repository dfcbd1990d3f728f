//! Programs in C, C++ and Rust, built and run as their authors would.

#![cfg(unix)]

#[path = "../../../tests/support/skipping.rs"]
mod skipping;

use std::env::{self, consts};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use hivetune_core::hive::Board;
use tempfile::TempDir;

use skipping::{reference, skip};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

fn existing(path: PathBuf) -> Option<PathBuf> {
    if !path.exists() {
        skip(&format!("{} is missing", path.display()));
        return None;
    }
    Some(path)
}

fn source(path: &str) -> PathBuf {
    Path::new(CRATE).join(path)
}

/// Where cargo puts this test and the libraries. `cargo test` in the workspace puts the programs
/// one folder up.
fn built() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().to_owned()
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {complaint}");
    String::from_utf8(output.stdout).unwrap()
}

fn run_on(command: &mut Command, input: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    run(command.stdin(File::open(&file).unwrap()))
}

/// The program is `a.out` in the folder. `library` is `libhivetune_c` with this suffix.
fn compile(compiler: &[&str], file: &str, suffix: &str) -> Option<TempDir> {
    if Command::new(compiler[0]).arg("--version").output().is_err() {
        skip(&format!("{} is not installed", compiler[0]));
        return None;
    }
    let folder = TempDir::new().unwrap();
    run(Command::new(compiler[0])
        .current_dir(&folder)
        .args(&compiler[1..])
        .args(["-Wall", "-Wextra", "-Werror", "-pedantic", "-I"])
        .args([source("include"), source(file)])
        .args(["-x", "none"])
        .arg(built().join(format!("libhivetune_c{suffix}")))
        .args(["-lm", "-lpthread", "-ldl"]));
    Some(folder)
}

#[test]
fn the_header_is_what_the_source_generates() {
    let config = cbindgen::Config::from_file(source("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let bindings = builder.with_src(source("src/lib.rs")).generate().unwrap();
    let mut generated = Vec::new();
    bindings.write(&mut generated);
    let header = source("include/hivetune.h");
    if env::var_os("HIVETUNE_UPDATE").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    assert!(
        fs::read(header).unwrap() == generated,
        "run HIVETUNE_UPDATE=1 cargo test -p hivetune-c header"
    );
}

#[test]
fn every_function_works_from_c_linked_statically_and_from_cpp_dynamically() {
    for (compiler, suffix) in [
        (&["cc", "-std=c99"][..], ".a"),
        (&["c++", "-x", "c++"], consts::DLL_SUFFIX),
    ] {
        if let Some(folder) = compile(compiler, "tests/interface.c", suffix) {
            let version = run(&mut Command::new(folder.path().join("a.out")));
            assert_eq!(version.trim(), env!("CARGO_PKG_VERSION"));
        }
    }
}

#[test]
fn the_guide_shows_the_examples_as_they_are() {
    let guide = fs::read_to_string(source("../../docs/guides.md")).unwrap();
    for (language, file) in [
        ("c", "examples/best_move.c"),
        ("rust", "../core/examples/best_move.rs"),
        ("python", "../python/examples/best_move.py"),
    ] {
        let code = fs::read_to_string(source(file)).unwrap();
        assert!(
            guide.contains(&format!("```{language}\n{code}```")),
            "{file}"
        );
    }
}

/// The games of the reference positions that have a move to come.
fn reference_games() -> Option<Vec<String>> {
    let file = reference()?.join("positions.jsonl");
    let game_of = |line: &str| {
        let position: serde_json::Value = serde_json::from_str(line).unwrap();
        position["game"].as_str().unwrap().to_owned()
    };
    let text = fs::read_to_string(file).unwrap();
    let has_moves = |game: &String| !game.parse::<Board>().unwrap().legal_moves().is_empty();
    Some(text.lines().map(game_of).filter(has_moves).collect())
}

/// What the binary says of each game: its score and its best move.
fn answers(binary: &Path, games: &[String]) -> Vec<(f64, String)> {
    let scores = run_on(Command::new(binary).arg("eval"), &games.join("\n"));
    let scores = scores.lines().map(|score| score.parse().unwrap());
    let ask = |game| format!("newgame {game}\nbestmove depth 2\n");
    let questions: String = games.iter().map(ask).collect();
    let replies = run_on(Command::new(binary).arg("uhp"), &questions);
    let moves = replies.split("\nok\n").skip(2).step_by(2);
    scores.zip(moves.map(str::to_owned)).collect()
}

fn compare_with_the_binary(example: &Path) -> Option<()> {
    static ANSWERS: OnceLock<Vec<(f64, String)>> = OnceLock::new();
    let (games, binary) = (reference_games()?, existing(built().join("../hivetune"))?);
    let expected = ANSWERS.get_or_init(|| answers(&binary, &games));
    let printed = run_on(&mut Command::new(example), &games.join("\n"));
    assert!(games.len() > 1400);
    assert_eq!([expected.len(), printed.lines().count()], [games.len(); 2]);
    for ((line, expected), game) in printed.lines().zip(expected).zip(&games) {
        let (score, best) = line.split_once(' ').unwrap();
        assert_eq!(
            &(score.parse().unwrap(), best.to_owned()),
            expected,
            "{game}"
        );
    }
    Some(())
}

#[test]
fn the_c_example_has_the_scores_and_moves_of_the_binary() {
    if let Some(folder) = compile(&["cc"], "examples/best_move.c", consts::DLL_SUFFIX) {
        compare_with_the_binary(&folder.path().join("a.out"));
    }
}

#[test]
fn the_rust_example_has_the_scores_and_moves_of_the_binary() {
    if let Some(example) = existing(built().join("../examples/best_move")) {
        compare_with_the_binary(&example);
    }
}
