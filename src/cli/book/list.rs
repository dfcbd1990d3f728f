//! `hivetune book list`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use rayon::prelude::*;

use crate::cli::set_choice::SetChoice;
use crate::formats::{self, table};
use crate::hive::GameType;
use crate::openings::{Book, Context, Judge, Measured, Subject, Value};

/// Print a book's openings, one game string a line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hivetune book list book.txt --rules rules.toml")]
pub struct Args {
    /// A book, or a plain list of game strings or of moves
    file: PathBuf,
    /// A TOML file with `require` and `avoid`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// List what a run of this game type would play [default: each line as its own type]
    #[arg(long, value_name = "T")]
    game_type: Option<GameType>,
    /// The feature set of that run
    #[arg(long, value_name = "SET|FILE", requires = "game_type")]
    features: Option<SetChoice>,
    /// Leave out the lines that are too long for this ply limit, as a run or a match does
    #[arg(long, value_name = "N")]
    max_plies: Option<u32>,
    /// Print CSV with each opening's features, to see what rules can ask for
    #[arg(long)]
    csv: bool,
    /// Print what each stage kept and dropped instead
    #[arg(long, conflicts_with = "csv")]
    report: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let rules = super::rules(args.rules.as_deref())?;
    let features = SetChoice::open_if_any(&args.features)?;
    let context = args.game_type.map(|game_type| Context {
        game_type,
        features,
    });
    let mut book = formats::book::read(&args.file, &rules, context)?;
    if let Some(max_plies) = args.max_plies {
        book = formats::book::within_ply_limit(book, max_plies)?;
    }
    formats::book::log_warnings(&book);
    let mut out = BufWriter::new(io::stdout().lock());
    if args.report {
        write!(out, "{}", super::report_table(&book.report))?;
    } else if args.csv {
        write_features(&book, &mut out)?;
    } else {
        for line in &book.lines {
            writeln!(out, "{line}")?;
        }
    }
    Ok(out.flush()?)
}

fn write_features(book: &Book, out: &mut impl Write) -> io::Result<()> {
    let features = Measured::FEATURES;
    let names = features.iter().map(|feature| feature.name).chain(["game"]);
    out.write_all(table::header(&names.collect::<Vec<_>>()).as_bytes())?;
    let rows = book
        .lines
        .par_iter()
        .map_init(Judge::default, |judge, line| {
            let mut board = line.board();
            let mut measured = Measured::of(&board, &line.tags);
            measured.balance = Some(judge.balance(&mut board));
            let cells = features
                .iter()
                .map(|feature| match (feature.value)(&measured) {
                    Value::Number(number) => i64::from(number).into(),
                    Value::Names(names) => names.join(" and ").into(),
                    Value::Absent => table::Field::Empty,
                });
            table::row(cells.chain([board.to_string().into()]))
        });
    let rows: Vec<String> = rows.collect();
    rows.iter()
        .try_for_each(|row| out.write_all(row.as_bytes()))
}
