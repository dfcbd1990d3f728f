//! Book files as people write and save them, and which lines are one position.

use crate::{Folder, game};

fn count_positions(games: &[String]) -> usize {
    let folder = Folder::new();
    folder
        .write("book", games.join("\n"))
        .lines("book list book")
        .len()
}

#[test]
fn rotations_and_reflections_are_one_opening() {
    let beside = |piece: &str, direction: usize| {
        ["X-", "X\\", "/X", "-X", "\\X", "X/"][direction % 6].replace('X', piece)
    };
    let mut games = Vec::new();
    for turn in 0..6 {
        for mirror in [1, 5] {
            let at = |piece, direction: usize| beside(piece, turn + mirror * direction);
            let moves = format!(
                "wS1;bG1 {};wQ {};bA1 {}",
                at("wS1", 0),
                at("wS1", 2),
                at("bG1", 1)
            );
            games.push(game("Base", &moves));
        }
    }
    assert_eq!(count_positions(&games), 1);
    games.push(game("Base", "wS1;bG1 wS1-;wQ /wS1;bA1 bG1/"));
    assert_eq!(count_positions(&games), 2);
}

#[test]
fn move_order_and_piece_numbers_make_no_difference() {
    let games = [
        "wS1;bG1 wS1-;wA1 \\wS1;bQ bG1-;wA2 /wS1;bB1 bQ-;wQ -wS1",
        "wS1;bG1 wS1-;wQ -wS1;bQ bG1-;wA1 /wS1;bB1 bQ-;wA2 \\wS1",
    ];
    assert_eq!(count_positions(&games.map(|moves| game("Base", moves))), 1);
}

#[test]
fn the_side_to_move_is_part_of_the_position() {
    let row = game("Base", "wA1;bA1 wA1-;wQ -wA1;bQ bA1-");
    let tempo = game("Base", "wA1;bA1 wA1-;wQ \\wA1;bQ bA1-;wQ -wA1");
    assert_eq!(count_positions(&[row, tempo]), 2);
}

#[test]
fn a_book_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    folder.ok("book build --size 10 --out built");
    let notes = r#"{ tags = ["Sharp"], require = { expansions = "Pillbug" } } # mine"#;
    let own = game("Base+MLP", "wL;bP wL-");
    let text = format!("{}{own} {notes}\n", folder.read("built"));
    folder.write("rules", "require.tags = 'sharp'");
    let read = |bytes: &[u8]| {
        folder.write("book", bytes);
        let tagged = folder.lines("book list book --rules rules --game-type Base+MLP");
        (folder.lines("book list book"), tagged)
    };
    let clean = read(text.as_bytes());
    assert_eq!((clean.0.len(), &clean.1), (11, &vec![own]));

    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants: [Vec<u8>; 7] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        format!("\n \n{}", text.replace('\n', " \t\n\n")).into(),
        text.to_uppercase().into(),
        text.to_lowercase().into(),
        text.replace(';', "; ").into(),
        utf16,
    ];
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(read(variant), clean, "variant {index}");
    }
}

#[test]
fn a_bad_book_is_refused_with_its_line_and_cause() {
    let folder = Folder::new();
    let good = game("Base", "wS1;bG1 wS1-");
    for (line, cause) in [
        (game("Base", "wS1;bQ wS1-"), "bQ"),
        (
            "My openings".to_owned(),
            "start a title or a comment with #",
        ),
        (format!("{good} {{ tag = 'a' }}"), "unknown field `tag`"),
        (format!("{good} {{ tags = ['a' }}"), "in the braces"),
        (
            format!("{good} {{ avoid.plies = 2 }}"),
            "game_type, expansions, features",
        ),
    ] {
        folder.write("mine.txt", format!("{good}\n\n{line}\n"));
        folder.fails("book list mine.txt", &["mine.txt", "line 3", cause]);
    }
    folder.write("mine.txt", format!("#: format = 2\n{good}"));
    folder.fails("book list mine.txt", &["format 2"]);
    folder.write("mine.txt", "# nothing yet\n");
    folder.fails("book list mine.txt", &["no openings"]);
    folder.fails("book list missing.txt", &["missing.txt"]);
}
