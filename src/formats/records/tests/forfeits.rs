//! A forfeit is known as one in every format.

use super::*;

fn are_forfeits(text: &str) -> Vec<bool> {
    let games = games(text).into_iter();
    games
        .map(|game| game.unwrap().record.is_forfeit())
        .collect()
}

#[test]
fn a_forfeit_is_told_from_other_endings_and_survives_each_format() {
    let board: Board = "Base;InProgress;White[2];wS1;bS1 wS1-".parse().unwrap();
    for (termination, is_forfeit) in [
        ("forfeit, it crashed:\n\"x\"; wS1;bS1 wS1-", true),
        ("Time forfeit", true),
        ("abandoned", true),
        ("illegal move", true),
        ("Timeout", true),
        ("resignation", false),
        ("adjudicated", false),
        ("ply limit", false),
    ] {
        let record = Record::finished(board.clone(), Outcome::BlackWins, termination.to_owned());
        assert_eq!(
            are_forfeits(&record.to_pgn()),
            [is_forfeit],
            "{termination}"
        );
        let entry = record.to_list_entry();
        let list = format!("{entry}{GAME}\n{entry}# forfeits end here\n{GAME}\n");
        assert_eq!(
            are_forfeits(&list),
            [is_forfeit, false, is_forfeit, false],
            "{list}"
        );
    }
    let table = format!("ending,game\nforfeit,{GAME}\nadjudicated,{GAME}");
    assert_eq!(are_forfeits(&table), [true, false]);
    let on_time = "(;SU[hive];P0[movedone W wQ N 13 .];P0[2 WinOnTime])";
    assert_eq!(are_forfeits(&format!("{on_time}\n{SGF}")), [true, false]);
}
