//! Results that the board does not show.

use super::*;

const ADJUDICATED: &str = include_str!("../../../../tests/files/samples/adjudicated.pgn");
const MOVES: &str = "wS1;bS1 wS1-";

fn ending(text: &str) -> (Option<Outcome>, Option<String>) {
    let record = record(text);
    (record.result, record.termination)
}

#[test]
fn a_stated_result_survives_every_format() {
    for result in [Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw] {
        let game = format!("Base;{result};White[2];{MOVES}");
        let pgn = record(&game).to_pgn();
        assert!(pgn.contains(&format!("[Result \"{result}\"]")), "{pgn}");
        for text in [
            &game,
            &pgn,
            &format!("{MOVES};{result}"),
            &format!("{result};{MOVES}"),
            &format!("moves\tResult\n{MOVES}\t{result}"),
        ] {
            assert_eq!(strings(text), [game.as_str()], "{text}");
            assert_eq!(record(text).to_game_string(), game);
        }
    }
}

#[test]
fn a_surrounded_queen_outranks_a_stated_result_and_a_repetition_does_not() {
    let lost =
        r"wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wG1 -wQ;bA1 bQ-;wG2 \wQ;bA1 wQ/;wG3 /wQ;bA2 bQ-;wA1 wQ\";
    let cycles = r";wQ \wS1;bQ bS1/;wQ -wS1;bQ bS1-".repeat(2);
    let repeated = format!("{MOVES};wQ -wS1;bQ bS1-{cycles}");
    for (state, moves, result) in [
        ("WhiteWins", lost, Outcome::BlackWins),
        ("WhiteWins", &repeated, Outcome::WhiteWins),
        ("InProgress", &repeated, Outcome::Draw),
    ] {
        let game = format!("Base;{state};White[1];{moves}");
        assert_eq!(record(&game).result, Some(result), "{game}");
    }
}

#[test]
fn an_adjudicated_or_unknown_result_names_no_winner() {
    let adjudicated = (None, Some("adjudicated".to_owned()));
    assert_eq!(strings(ADJUDICATED), ["Base+MLP;NotStarted;White[1]"]);
    assert_eq!(ending(ADJUDICATED), adjudicated);
    assert_eq!(ending(&record(ADJUDICATED).to_pgn()), adjudicated);
    assert_eq!(
        ending(&format!("Base;Adjudicated;White[2];{MOVES}")),
        adjudicated
    );
    for word in ["Unkown", "Unknown", "Finished(Unknown)"] {
        let pgn = PGN.replace("BlackWins", word);
        assert_eq!(strings(&pgn), [GAME.replace("BlackWins", "InProgress")]);
        assert_eq!(ending(&GAME.replace("BlackWins", word)), (None, None));
    }
}

#[test]
fn a_table_of_games_gives_the_result_and_the_ending_of_each() {
    let game = format!("\"Base;InProgress;White[2];{MOVES}\"");
    let table = format!(
        "id,outcome,ending,fault,game\n\
         1,black_wins,forfeit,\"it crashed, twice\",{game}\n\
         2,draw,ply_limit,,{game}\n"
    );
    let read = games(&table).into_iter().map(|game| game.unwrap().record);
    let endings: Vec<_> = read
        .map(|record| (record.result.unwrap(), record.termination.unwrap()))
        .collect();
    let forfeit = (Outcome::BlackWins, "forfeit: it crashed, twice".to_owned());
    assert_eq!(endings, [forfeit, (Outcome::Draw, "ply limit".to_owned())]);
}

#[test]
fn a_windows_code_page_changes_no_result() {
    let announced = |sentence| {
        let text = SGF.replace("Partie gagnée par ann", sentence);
        text.replace("\"anna\"", "\"José\"")
            .replace("\"ann\"", "\"Jos\"")
    };
    for (text, result) in [
        (announced("Partie gagnée par José"), Outcome::WhiteWins),
        (announced("Partie gagnée par Jos"), Outcome::BlackWins),
    ] {
        let (bytes, _, _) = encoding_rs::WINDOWS_1252.encode(&text);
        let game = games_of(&bytes, None).remove(0).unwrap();
        assert_eq!(game.record.result, Some(result), "{text}");
    }
}

#[test]
fn a_result_that_cannot_be_read_is_an_error() {
    for pgn in [
        "[Result \"½-½\"]\n1. wS1",
        "1. wS1\n½-½",
        "[Result \"Won\"]\n1. wS1",
    ] {
        let (bytes, _, _) = encoding_rs::WINDOWS_1252.encode(pgn);
        assert!(games_of(&bytes, None).remove(0).is_err(), "{pgn}");
    }
}

#[test]
fn a_stray_quote_costs_only_its_own_row() {
    let game = format!("Base;InProgress;White[2];{MOVES}");
    let read = strings(&format!("note,result,game\n\"idea,1-0,{game}\n,0-1,{game}"));
    assert!(read[0].contains("line 2: a quote opens a cell"), "{read:?}");
    assert_eq!(read[1..], [game.replace("InProgress", "BlackWins")]);
}

#[test]
fn a_result_is_not_lost_in_silence_from_a_row_that_does_not_line_up() {
    let table = format!("result,note,moves\n(of White),,\n1-0,,{MOVES}\n0-1,a,b,{MOVES}");
    let read = strings(&table);
    assert_eq!(read[0], format!("Base;WhiteWins;White[2];{MOVES}"));
    assert_eq!(
        read[1],
        "f: line 4: the row has 4 cells, but the header has 3"
    );
}
