//! Training data in: `fit --table`.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::{
    run, succeed,
    support::{stderr, stdout},
};

const FIT: [&str; 3] = ["fit", "--table", "-"];
/// In Elo, of the columns a, b and c.
const WEIGHTS: [f64; 3] = [120.0, -40.0, 0.0];

/// Each game has one position, `copies` times over. With `tilt`, a's weight is that much higher
/// at the start and lower at the end.
fn table(games: usize, copies: usize, tilt: Option<f64>) -> String {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut text = format!("game,result,a,b,c{}\n", tilt.map_or("", |_| ",phase"));
    for game in 0..games {
        let a = f64::from(random.random_range(-6..=6)) / 2.0;
        let b = a + f64::from(random.random_range(-3..=3));
        let (c, phase) = (random.random_range(0..2), random.random_range(0.0..1.0));
        let elo = (WEIGHTS[0] + tilt.unwrap_or(0.0) * (2.0 * phase - 1.0)) * a + WEIGHTS[1] * b;
        let result = u8::from(random.random_bool(1.0 / (1.0 + 10_f64.powf(-elo / 400.0))));
        let phase = tilt.map_or(String::new(), |_| format!(",{phase}"));
        text += &format!("{game},{result},{a},{b},{c}{phase}\n").repeat(copies);
    }
    text
}

fn fitted(table: &str) -> Value {
    let words = [&FIT[..], &["--format", "json"]].concat();
    serde_json::from_str(&succeed(&words, table)).unwrap()
}

fn number(fit: &Value, feature: usize, key: &str) -> f64 {
    fit["weights"][feature][key].as_f64().unwrap()
}

#[test]
fn known_weights_are_found_within_their_errors() {
    let fit = fitted(&table(40_000, 1, None));
    for (feature, expected) in WEIGHTS.into_iter().enumerate() {
        let [weight, error] = ["weight", "error"].map(|key| number(&fit, feature, key));
        assert!(
            error < 4.0 && (weight - expected).abs() < 3.0 * error,
            "{fit}"
        );
    }
    assert!((7500..8500).contains(&fit["held_out"]["rows"].as_u64().unwrap()));
    assert!(fit["held_out"]["mean_squared_error"].as_f64().unwrap() < 0.22);

    let fit = fitted(&table(40_000, 1, Some(50.0)));
    for (key, expected) in [("start", 170.0), ("end", 70.0)] {
        let error = number(&fit, 0, &format!("{key}_error"));
        assert!(
            error < 6.0 && (number(&fit, 0, key) - expected).abs() < 3.0 * error,
            "{fit}"
        );
    }
}

#[test]
fn more_rows_of_the_same_games_make_a_weight_no_surer() {
    let [once, often] =
        [1, 16].map(|copies| number(&fitted(&table(1000, copies, None)), 0, "error"));
    assert!((once / often - 1.0).abs() < 0.02, "{once} {often}");
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = table(300, 2, None);
    let expected = succeed(&FIT, &clean);
    assert!(
        expected.starts_with("feature,weight,error\r\na,"),
        "{expected}"
    );
    let each_line = |change: &dyn Fn(usize, &str) -> String| {
        String::from_iter(
            clean
                .lines()
                .enumerate()
                .map(|(number, line)| change(number, line) + "\n"),
        )
    };
    let with_index = each_line(&|number, line| match number {
        0 => format!(",{line},note"),
        _ => format!("{number},{line},\"x, y\""),
    });
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t").replace("result", " Result "),
        format!("My table\n\n{},,,,\n", clean.replace('\n', "\n\n")),
        clean.replace(",0\n", ",False\n").replace(",1\n", ",TRUE\n"),
        with_index,
    ] {
        assert_eq!(succeed(&FIT, &saved), expected, "{}", &saved[..100]);
    }
}

#[test]
fn a_fault_names_its_line_and_column() {
    let clean = table(20, 1, None);
    for (text, cause) in [
        (
            format!("{clean}20,2,1,1,1\n"),
            "line 22: result: 2 is not 1 for a win",
        ),
        (
            format!("{clean}20,1,1,x,1\n"),
            "line 22: b: \"x\" is not a number",
        ),
        (format!("{clean}20,1,nan,1,1\n"), "line 22: a: "),
        (format!("{clean}20,1,1,1\n"), "line 22: c: a cell is empty"),
        (
            format!("{clean}20,1,1,5,1,1\n"),
            "line 22: more cells than the header",
        ),
        (clean.replace("result", "won"), "a column named result"),
        (
            clean.replace(",b,", ",A,"),
            "the columns 3 and 4 are both named a",
        ),
        (table(5, 9, None), "it has 5 games"),
    ] {
        let output = run(&FIT, text);
        assert_eq!(output.status.code(), Some(1));
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
}

#[test]
fn the_numbers_of_the_rows_are_no_feature_under_any_name() {
    let clean = table(100, 2, None);
    let expected = succeed(&FIT, &clean);
    for (name, step) in [("index", 7), ("level_0", 3), ("Unnamed: 0.1", 2), ("X", 1)] {
        let numbered = clean
            .lines()
            .enumerate()
            .map(|(number, line)| match number {
                0 => format!("{name},{line}\n"),
                _ => format!("{},{line}\n", number * step),
            });
        let output = run(&FIT, numbered.collect::<String>());
        assert_eq!(stdout(&output), expected, "{name}");
        assert!(stderr(&output).contains(&format!("not features: {name}")));
    }
}

#[test]
fn a_game_that_is_named_only_in_its_first_row_holds_for_the_rows_below() {
    let clean = table(100, 4, None);
    let sparse = |blank: &str| -> String {
        let rows = clean
            .lines()
            .enumerate()
            .map(|(number, line)| match line.split_once(',') {
                Some((_, rest)) if number > 0 && number % 4 != 1 => format!("{blank},{rest}\n"),
                _ => format!("{line}\n"),
            });
        rows.collect()
    };
    for blank in ["", "NaN"] {
        assert_eq!(succeed(&FIT, sparse(blank)), succeed(&FIT, &clean));
    }
    let output = run(&FIT, sparse("").replacen("\n0,", "\n,", 1));
    assert!(stderr(&output).contains("line 2: game: the cell is empty"));
}

#[test]
fn a_stray_quote_is_refused_at_its_line_and_drops_no_rows() {
    let noted = table(1500, 1, None).replace('\n', ",note\n");
    for lines in [&[12][..], &[1400], &[12, 30], &[1501]] {
        for (from, to) in [(",note", ",\"note"), (",", ",\"")] {
            let rows = (1..).zip(noted.lines()).map(|(number, line)| {
                line.replacen(from, to, usize::from(lines.contains(&number))) + "\n"
            });
            let output = run(&FIT, rows.collect::<String>());
            let cause = format!("line {}: a quote opens a cell", lines[0]);
            assert!(stderr(&output).contains(&cause), "{}", stderr(&output));
            assert_eq!(output.status.code(), Some(1));
        }
    }
}

#[test]
fn names_that_a_code_page_hides_are_blamed_on_the_encoding() {
    let text = table(20, 1, None).replace("a,b,c", "höhe,hähe,c");
    let output = run(&FIT, encoding_rs::WINDOWS_1252.encode(&text).0);
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr(&output).contains("line 1 has a character that is not UTF-8"));
}

#[test]
fn a_forced_result_is_a_score_and_no_feature() {
    let table = |header: &str, cells: [&str; 2]| -> String {
        let clean = table(200, 1, None);
        let rows = clean
            .lines()
            .enumerate()
            .map(|(number, line)| match number {
                0 => format!("{line},{header}\n"),
                _ if number % 5 == 0 && line.split(',').nth(1) == Some("1") => {
                    format!("{line},{}\n", cells[0])
                }
                _ => format!("{line},{}{}\n", line.split(',').nth(2).unwrap(), cells[1]),
            });
        rows.collect()
    };
    let words = [&FIT[..], &["--lambda", "0.5"]].concat();
    assert_eq!(
        succeed(&words, table("score,forced", [",1", ",0"])),
        succeed(&words, table("score", ["1e9", ""]))
    );
}
