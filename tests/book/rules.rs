//! Each form of `require` and `avoid`.

use crate::{Folder, game, plies};

/// Four openings, known by their numbers of plies: 2, 3, 4 and 6.
fn folder() -> Folder {
    let lines = [
        game("Base+MLP", "wL;bG1 wL-") + " { tags = ['quiet', 'short'] }",
        game("Base", "wG1;bA1 wG1-;wQ -wG1") + " { tags = 'short', avoid.features = 'classic' }",
        game("Base", "wS1;bS1 wS1-;wQ \\wS1;bQ bS1/") + " { require.expansions = 'Pillbug' }",
        game("Base", "wA1;bG1 wA1-;wQ -wA1;bQ bG1-;wB1 -wQ;bS1 bQ-")
            + " { require.game_type = ['Base', 'Base+LM'] }",
    ];
    let folder = Folder::new();
    folder.write("book", lines.join("\n"));
    folder
}

fn listed(folder: &Folder, options: &str) -> Vec<usize> {
    let lines = folder.lines(&format!("book list book {options}"));
    lines.iter().map(|line| plies(line)).collect()
}

#[test]
fn each_form_of_rule_picks_its_openings() {
    let folder = folder();
    let cases: [(&str, &[usize]); 27] = [
        ("", &[2, 3, 4, 6]),
        ("require = { plies = 4 }", &[4]),
        ("require = { plies = [2, '> 4'] }", &[2, 6]),
        ("require = { plies = '>= 4' }", &[4, 6]),
        ("require = { plies = '<=3' }", &[2, 3]),
        ("require = { plies = '< 3' }", &[2]),
        ("require = { plies = '!= 3' }", &[2, 4, 6]),
        ("require = { plies = '== 3' }", &[3]),
        ("require = { plies = '> 2.5 and < 6' }", &[3, 4]),
        (
            "require = { white_first = ['Ladybug', 'Grasshopper'] }",
            &[2, 3],
        ),
        ("require = { black_first = 'g' }", &[2, 6]),
        ("require = { bugs_in_play = 'Spider' }", &[4, 6]),
        ("require = { bugs_in_play = 'Spider and Beetle' }", &[6]),
        ("require = { white_bugs = 'Spider' }", &[4]),
        ("require = { black_bugs = 'SoldierAnt' }", &[3]),
        ("require = { pieces = 3 }", &[3]),
        ("require = { queen_distance = 2 }", &[4]),
        ("avoid = { queen_distance = '<= 2' }", &[2, 3, 6]),
        ("require = { queen_neighbors = 2 }", &[6]),
        ("require = { pinned = [1, 4] }", &[3, 6]),
        // Three cells for each of seven bugs.
        ("require = { mobility = 21 }", &[2]),
        (
            "require = { balance = '> -1000 and < 1000' }",
            &[2, 3, 4, 6],
        ),
        ("require = { tags = 'short', plies = '> 2' }", &[3]),
        ("avoid = { tags = 'quiet', plies = 6 }", &[3, 4]),
        (
            "require = { tags = 'short' }\navoid = { tags = 'quiet' }",
            &[3],
        ),
        ("[require]\nplies = 6", &[6]),
        (
            "\u{feff}REQUIRE = { White_First = 'LADYBUG' }\r\n\r\n",
            &[2],
        ),
    ];
    for (rules, expected) in cases {
        folder.write("rules", rules);
        assert_eq!(listed(&folder, "--rules rules"), expected, "{rules}");
    }
}

#[test]
fn balance_is_whites_lead_whoever_is_to_move() {
    let crowded =
        "wS1;bS1 wS1-;wA1 -wS1;bQ bS1-;wG1 -wA1;bG1 bQ/;wQ -wG1;bG2 bQ\\;wB1 \\wS1;bG3 bQ-";
    let games = [
        game("Base", crowded),
        game("Base", &format!("{crowded};wB2 /wS1")),
    ];
    let folder = Folder::new();
    folder
        .write("book", games.join("\n"))
        .write("rules", "require.balance = '> 50'");
    assert_eq!(listed(&folder, "--rules rules"), [10, 11]);
}

#[test]
fn a_lines_own_rules_decide_which_runs_it_serves() {
    let folder = folder();
    assert_eq!(listed(&folder, "--game-type Base"), [3, 6]);
    assert_eq!(listed(&folder, "--game-type Base+ML"), [2, 3, 6]);
    assert_eq!(
        listed(&folder, "--game-type Base+P --features mzinga"),
        [3, 4]
    );
    assert_eq!(
        listed(&folder, "--game-type Base+P --features classic"),
        [4]
    );
    folder.fails(
        "book list book --game-type Base+M --features classic",
        &["line's own"],
    );
}

#[test]
fn a_bad_rule_is_refused_with_its_cause() {
    let folder = folder();
    for (rules, cause) in [
        (
            "require = { plys = 4 }",
            "unknown feature `plys`; the features are plies, white_first",
        ),
        ("avoid = { white_first = 'Wasp' }", "the bugs are QueenBee"),
        ("avoid = { plies = '=> 4' }", "not a number or a comparison"),
        (
            "avoid = { plies = '> nan' }",
            "not a number or a comparison",
        ),
        (
            "avoid = { plies = true }",
            "not a name, a number or a comparison",
        ),
        ("avoid = { plies = [] }", "a list needs"),
        ("avoid = { plies = 1, Plies = 2 }", "named twice"),
        ("prefer = { plies = 4 }", "unknown field `prefer`"),
        ("require = {", "line 1"),
    ] {
        folder.write("mine.toml", rules);
        folder.fails("book list book --rules mine.toml", &["mine.toml", cause]);
    }
}

#[test]
fn rules_that_leave_nothing_name_the_one_that_emptied_the_book() {
    let folder = folder();
    folder.write(
        "rules",
        "require.plies = '>= 4'\navoid = { pinned = '> 0', tags = 'short' }",
    );
    folder.fails(
        "book list book --rules rules",
        &["the last 2", "avoid pinned = \"> 0\""],
    );
    folder.write("rules", "require.white_first = 'QueenBee'");
    folder.fails(
        "book build --size 5 --rules rules --out book",
        &["require white_first"],
    );
    assert_eq!(
        folder.lines("book list book").len(),
        4,
        "the old book is kept"
    );
}
