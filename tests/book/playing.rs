//! Matches and runs that play from a book.

use crate::{Folder, game, support};

const RUN: &str = "game_type = 'Base'
generations = 3
max_plies = 30
search = { depth = 1, quiescence = 0 }
evolution = { population = 4 }
challenge = { pairs = 2 }
proof = { pairs = 2, final_pairs = 2, search = { depth = 1, quiescence = 0 } }
[openings]
";

fn tune(folder: &Folder, name: &str, workers: u32) {
    folder.ok(&format!(
        "tune run.toml --listen 127.0.0.1:0 --data {name} --out {name} --workers {workers}"
    ));
}

/// A book from the games that a run stored.
fn stored_book(folder: &Folder, data: &str) -> Vec<String> {
    folder.ok(&format!(
        "book build --game-type Base --data {data} --out stored"
    ));
    folder.lines("book list stored")
}

#[test]
fn an_adaptive_run_obeys_its_rules_and_ignores_the_number_of_workers() {
    let folder = Folder::new();
    let openings = "build = 40\nadaptive = true\nrequire.white_first = 'Beetle'";
    folder.write("run.toml", format!("{RUN}{openings}"));
    tune(&folder, "one", 1);
    tune(&folder, "three", 3);
    let book = stored_book(&folder, "one");
    assert!(book.iter().all(|line| line.contains("];wB1;")), "{book:?}");
    assert_eq!(book, stored_book(&folder, "three"));
}

#[test]
fn a_run_plays_only_the_lines_of_its_book_file_that_suit_it() {
    let folder = Folder::new();
    let lines = [
        game("Base+MLP", "wG1;bS1 wG1-") + " { tags = 'mine' }",
        game("Base", "wA1;bS1 wA1-"),
        game("Base", "wB1;bS1 wB1-") + " { tags = 'mine', avoid.features = 'mzinga' }",
    ];
    folder.write("book", lines.join("\n"));
    folder.write(
        "run.toml",
        format!("{RUN}book = 'book'\nrequire.tags = 'theirs'"),
    );
    folder.fails(
        "tune run.toml --listen 127.0.0.1:0 --data data",
        &["require tags"],
    );
    folder.write(
        "run.toml",
        format!("{RUN}book = 'book'\nrequire.tags = 'mine'"),
    );
    tune(&folder, "data", 2);
    let book = stored_book(&folder, "data");
    assert!(
        book.iter().all(|line| line.contains("];wG1;bS1 ")),
        "{book:?}"
    );
}

#[test]
fn a_match_warns_when_it_outlasts_its_book_and_refuses_one_of_another_game() {
    let folder = Folder::new();
    folder.write("book", game("Base+L", "wL;bL wL-"));
    let play = "match hand random --depth 1 --book book";
    let warnings = |pairs| {
        let output = folder.run(&format!("{play} --pairs {pairs}"));
        assert!(output.status.success());
        support::stderr(&output)
    };
    assert!(!warnings(1).contains("runs out"));
    assert!(warnings(3).contains("the book runs out after pair 1"));
    folder.fails(&format!("{play} --game-type Base"), &["not legal in Base"]);
}
