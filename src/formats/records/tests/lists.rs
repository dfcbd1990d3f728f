//! Games a line, with and without their headers, and the tables around them.

use super::*;

const BARE: &str = include_str!("../../../../tests/files/samples/bare-moves.txt");
const MOVES: &str = r"wL;bG1 wL-;wQ \wL";
const READ: &str = r"Base+L;InProgress;Black[2];wL;bG1 wL-;wQ \wL";

#[test]
fn the_pieces_give_a_list_of_moves_its_game_type() {
    let expected = [
        "Base+P;InProgress;White[3];wG1;bP wG1-;wQ -wG1;bQ bP/",
        "Base+M;InProgress;White[3];wM;bS1 /wM;wA1 wM/;bQ -bS1",
    ];
    assert_eq!(strings(BARE), expected);
    let short = [
        "Base;InProgress;Black[1];wS1",
        "Base+M;InProgress;Black[1];wM",
    ];
    assert_eq!(strings("wS1\nwM ;\n"), short);
    for board in random_games().take(8) {
        let moves = board.move_strings().collect::<Vec<_>>().join(";");
        assert_eq!(strings(&moves), [board.to_string()]);
    }
}

#[test]
fn a_given_game_type_serves_only_the_games_that_name_none() {
    let read = |text: &str, game_type| {
        let game = games_of(text.as_bytes(), Some(game_type)).remove(0);
        game.map(|game| game.record.board.game_type().to_string())
    };
    for text in [MOVES, "1. wL 2. bG1 wL-", "[White \"ann\"]\n1. wL"] {
        assert_eq!(read(text, GameType::MLP).unwrap(), "Base+MLP");
        let error = read(text, GameType::BASE).unwrap_err();
        assert!(error.contains("wL is not part of this game"), "{error}");
    }
    let table = format!("game_type,history\nBase+LP,{MOVES}");
    for text in [GAME, PGN, SGF, &table, &format!("Base+LP;{MOVES}")] {
        assert_eq!(read(text, GameType::MLP).unwrap(), "Base+LP", "{text}");
    }
}

#[test]
fn moves_are_found_however_a_table_holds_them() {
    for text in [
        "wL ;bG1 wL-;wQ \\wL;".to_owned(),
        format!("My openings\n\n{MOVES} # the main line; sharp"),
        format!("id,moves,note\n7,{MOVES},sharp\n,,\n"),
        format!("id;moves;note\n7;\"{MOVES}\";sharp\n;;\n"),
        format!("7;{MOVES};;;"),
        format!("first,moves\nwL,\"{MOVES}\""),
        format!("rank,game\n#1,{READ}\n#{MOVES}\n# 2,{READ}\n#{READ}"),
        format!("#N/A\t{MOVES}"),
        MOVES.replace(';', ",") + ",,",
        MOVES.replace(';', "\t"),
        format!("\"{}\"", MOVES.replace(';', "\";\"")),
        READ.replace(';', ","),
        format!("7;{READ}"),
        MOVES.replace(';', "\n\n"),
    ] {
        assert_eq!(strings(&text), [READ], "{text}");
    }
}

#[test]
fn numbered_moves_need_no_tags_between_games() {
    for game in ["1. wL\n2. bG1 wL-\n3. wQ \\wL\n", "wL\nbG1 wL-\nwQ \\wL\n"] {
        assert_eq!(strings(&game.repeat(2)), [READ, READ]);
    }
}

#[test]
fn a_broken_list_of_moves_is_reported_and_never_cut_short() {
    for (line, cause) in [
        (MOVES.replace("wL;", "wX;"), "move 1 (wX)"),
        ("bG1 wL-;wQ -wL".to_owned(), "move 1 (bG1 wL-)"),
        ("wL;bG1".to_owned(), "move 2 (bG1)"),
        ("wL,bG1 wL-,wQ -wX".to_owned(), "move 3 (wQ -wX)"),
        ("wL;bG1 wL-;;wQ -wL".to_owned(), "move 3 ()"),
    ] {
        let read = strings(&format!("{line}\n{MOVES}"));
        assert!(read[0].contains(&format!("line 1: {cause}")), "{read:?}");
        assert_eq!(read[1..], [READ]);
    }
}
