//! Building books from each kind of candidate, and playing from them.

use crate::{Folder, game, plies, support};

/// What a printed report counts on its line that holds `phrase`.
fn count(report: &str, phrase: &str) -> u64 {
    let line = report.lines().find(|line| line.contains(phrase));
    let mut words = line
        .unwrap_or_else(|| panic!("no {phrase} in {report}"))
        .split(' ');
    words.find_map(|word| word.parse().ok()).unwrap()
}

#[test]
fn a_seed_gives_one_book_whose_report_accounts_for_every_candidate() {
    let folder = Folder::new();
    let report = folder.ok("book build --size 100 --seed 3 --out a");
    folder.ok("book build --size 100 --seed 3 --out b");
    folder.ok("book build --size 100 --seed 4 --out c");
    assert_eq!(folder.read("a"), folder.read("b"));
    let lines = folder.lines("book list a");
    assert_eq!(lines.len(), 100);
    assert!(
        lines
            .iter()
            .all(|line| line.starts_with("Base+MLP;InProgress;"))
    );
    assert_ne!(lines, folder.lines("book list c"));

    let dropped = report.lines().filter(|line| line.starts_with(' '));
    let dropped: u64 = dropped.map(|line| count(line, "")).sum();
    assert_eq!(count(&report, "candidates"), dropped + 100);
    assert!(folder.ok("book list a --report").starts_with(&report));
}

#[test]
fn the_builder_obeys_rules_and_the_balance_limit() {
    let folder = Folder::new();
    let rules = "require = { plies = '<= 5', white_first = 'Beetle' }";
    folder.write("rules", rules);
    folder.ok("book build --game-type Base --size 20 --rules rules --max-balance 40 --out book");
    folder.write(
        "rules",
        format!("{rules}\navoid.balance = ['> 40', '< -40']"),
    );
    assert_eq!(folder.lines("book list book --rules rules").len(), 20);
}

#[test]
fn a_book_is_cut_short_with_a_warning_when_positions_run_out() {
    let folder = Folder::new();
    folder.write("rules", "require.plies = 2");
    let output = folder.run("book build --game-type Base --size 100 --rules rules --out book");
    assert!(support::stderr(&output).contains("only 4 of the 100"));
    // Of the 16, any two that share a bug are neighbours.
    assert_eq!(count(&support::stdout(&output), "one piece away"), 12);
}

#[test]
fn records_give_one_opening_a_cluster_and_none_that_is_decided() {
    let start = "wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wA1 -wQ;bA1 bQ-;wG1 -wA1;bG1 bA1-;wG2 -wG1";
    let games = [
        game("Base", &format!("{start};bG2 bG1-")),
        game("Base", &format!("{start};bG2 bG1/")),
        game("Base", &format!("{start};bB1 bG1-")),
        // Black's queen has five neighbours, and White's ant can reach the sixth cell.
        game(
            "Base",
            "wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wA1 -wQ;bG1 bQ/;wA2 \\wS1;bG2 bQ\\;wA2 bS1/;bG3 bQ-",
        ),
        game("Base", "wS1;bS1 wS1-"),
        game("Base+L", "wL;bL wL-"),
    ];
    let folder = Folder::new();
    folder
        .write("games.txt", games.join("\n"))
        .write("rules", "require.plies = 10");
    let report =
        folder.ok("book build --game-type Base --records games.txt --rules rules --out book");
    assert_eq!(count(&report, "another game type"), 1);
    assert_eq!(count(&report, "ended too soon"), 1);
    assert_eq!(count(&report, "wins by force"), 1);
    assert_eq!(count(&report, "one piece away"), 2);
    let book = folder.lines("book list book");
    assert_eq!((book.len(), plies(&book[0])), (1, 10));
}

#[test]
fn self_play_gives_a_book() {
    let folder = Folder::new();
    let report = folder.ok("book build --self-play hand --size 10 --out book");
    assert!(report.contains("self-play"), "{report}");
    assert_eq!(folder.lines("book list book").len(), 10);
}

#[test]
fn a_comparison_has_a_row_for_each_way_of_choosing() {
    let folder = Folder::new();
    let table = folder.lines("book compare hand random hand random --game-type Base --size 40");
    let rows = table
        .iter()
        .rev()
        .take(3)
        .filter_map(|row| row.split(' ').next());
    assert_eq!(rows.collect::<Vec<_>>(), ["adaptive", "book", "random"]);
    assert_eq!(folder.run("book compare hand").status.code(), Some(2));
}
