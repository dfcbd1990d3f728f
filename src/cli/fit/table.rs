//! `hivetune fit --table`

use std::{
    borrow::Cow,
    error::Error,
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, anyhow, ensure};
use serde_json::{Value, json};

use super::Args;
use crate::{
    cli::{counter::Counter, usage},
    dataset::Table,
    fit::{
        FittedWeight, RowError, TableFit, TableTask, fit_table,
        linear::{Errors, RowSource, Rows},
    },
    formats::{lines::Lines, table, text},
};

pub fn run(args: &Args, path: &Path) -> anyhow::Result<()> {
    let as_json = match args.output.format_name().as_deref() {
        None | Some("csv") => false,
        Some("json") => true,
        Some(_) if args.output.format.is_none() => false,
        Some(_) => return Err(usage("the weights of a table are written as csv or json")),
    };
    let table = read(path, &args.ignore).with_context(|| path.display().to_string())?;
    ensure!(
        args.lambda.is_none_or(|lambda| lambda == 1.0) || table.has_scores,
        "--lambda needs a score column, which {} lacks",
        path.display()
    );
    let fit = fit_table(&TableTask {
        rows: &Counted {
            rows: &table.rows,
            counter: Counter::new(None, "passes of the fit over the rows"),
        },
        features: table.features.len(),
        has_phase: table.has_phase,
        lambda: args.lambda,
    })?;
    report(&table, &fit);

    let columns = if table.has_phase {
        &COLUMNS[..]
    } else {
        &COLUMNS[..3]
    };
    let rows = table.features.iter().zip(&fit.weights);
    let rows = rows.map(|(name, weight)| (name.as_str(), numbers(*weight)));
    let text = if as_json {
        format!("{:#}\n", to_json(&fit, columns, rows))
    } else {
        to_csv(columns, rows)
    };
    args.output.write_text(&text)
}

fn read(path: &Path, ignored: &[String]) -> anyhow::Result<Table> {
    let input: Box<dyn Read> = if path.as_os_str() == "-" {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(path)?)
    };
    let (mut lines, counter) = (Lines::new(input), Counter::new(None, "rows read"));
    match (
        Table::read(&mut lines, ignored, &|| counter.add(1)),
        lines.warning(),
    ) {
        (Err(error), Some(warning)) => Err(anyhow!("{error} ({warning})")),
        (Ok(table), Some(warning)) => {
            tracing::warn!("{}: {warning}", path.display());
            Ok(table)
        }
        (table, None) => Ok(table?),
    }
}

/// Rows that show how often a fit has passed over them.
struct Counted<'a, S> {
    rows: &'a S,
    counter: Counter,
}

impl<S: RowSource<Error: Error + Sync + 'static>> RowSource for Counted<'_, S> {
    type Error = RowError;

    fn parts(&self) -> usize {
        self.rows.parts()
    }

    fn part(&self, index: usize) -> Result<Cow<'_, Rows>, RowError> {
        // Adding nothing still lets the counter speak during a long pass.
        self.counter.add(u64::from(index + 1 == self.parts()));
        self.rows
            .part(index)
            .map_err(|cause| RowError(cause.into()))
    }
}

/// Each error is a standard error. With a phase, `weight` is that in the middle of a game.
const COLUMNS: [&str; 7] = [
    "feature",
    "weight",
    "error",
    "start",
    "start_error",
    "end",
    "end_error",
];

/// Those after the name. A feature that is always 0 has no weight, and no error can be given.
fn numbers(fitted: Option<FittedWeight>) -> [f64; 6] {
    let Some(FittedWeight {
        weight,
        error,
        middle_error,
    }) = fitted
    else {
        return [0.0, f64::NAN, 0.0, f64::NAN, 0.0, f64::NAN];
    };
    let middle = (weight.start + weight.end) / 2.0;
    let all = [
        middle,
        middle_error,
        weight.start,
        error.start,
        weight.end,
        error.end,
    ];
    // Six digits are more than any table tells.
    all.map(|number| format!("{number:.5e}").parse().unwrap_or(number))
}

fn to_csv<'a>(columns: &[&str], rows: impl Iterator<Item = (&'a str, [f64; 6])>) -> String {
    let mut text = table::row(columns.iter().map(|&name| name.into()));
    for (name, numbers) in rows {
        let cells = [name.into()].into_iter().chain(numbers.map(Into::into));
        text += &table::row(cells.take(columns.len()));
    }
    // Scripts stumble over the mark, and a spreadsheet needs it only for other letters.
    if !text.is_ascii() {
        text.insert(0, text::BYTE_ORDER_MARK);
    }
    text
}

fn to_json<'a>(
    fit: &TableFit,
    columns: &[&str],
    rows: impl Iterator<Item = (&'a str, [f64; 6])>,
) -> Value {
    let row = |(name, numbers): (&str, [f64; 6])| {
        let values = [json!(name)]
            .into_iter()
            .chain(numbers.map(|number| json!(number)));
        columns.iter().copied().zip(values).collect::<Value>()
    };
    let errors = |errors: &Errors| {
        json!({
            "rows": errors.rows(),
            "mean_squared_error": errors.mean_squared(),
            "explained": errors.explained().value,
        })
    };
    json!({
        "rows": fit.rows,
        "held_out": errors(&fit.held_out),
        "training": errors(&fit.training),
        "lambda": fit.lambda,
        "elo_per_unit_of_score": fit.elo_per_unit,
        "weights": rows.map(row).collect::<Value>(),
    })
}

fn report(table: &Table, fit: &TableFit) {
    let list = |names: &[&str]| text::abridged(&names.join(", "), 400);
    if !table.left_out.is_empty() {
        let names: Vec<&str> = table.left_out.iter().map(String::as_str).collect();
        tracing::info!("these columns are not features: {}", list(&names));
    }
    if table.rows_without_result > 0 {
        tracing::warn!("left out {} rows with no result", table.rows_without_result);
    }
    if !table.has_games {
        tracing::warn!(
            "with no game column each row counts as a game, so errors are too small if rows share games"
        );
    }
    let named = table.features.iter().zip(&fit.weights);
    let unused: Vec<&str> = named
        .filter(|(_, weight)| weight.is_none())
        .map(|(name, _)| name.as_str())
        .collect();
    if !unused.is_empty() {
        tracing::warn!(
            "these features are always 0, and so weigh 0: {}",
            list(&unused)
        );
    }
    match fit.elo_per_unit {
        _ if !table.has_scores => {}
        None => tracing::warn!(
            "the scores are not used, since higher ones do not go with better results"
        ),
        Some(_) if fit.lambda == 1.0 => tracing::info!(
            "the targets are the results alone; a --lambda below 1 blends the scores in"
        ),
        Some(elo) => tracing::info!(
            "the targets are {} parts result and the rest score, at {elo:.4} Elo a unit",
            fit.lambda
        ),
    }
    tracing::info!(
        "fitted {} features to {} rows; in the {} rows of held-out games the mean squared error is {:.5} \
         ({:.5} in the others), which explains {:.1}% of the variance of their results",
        table.features.len(),
        fit.rows,
        fit.held_out.rows(),
        fit.held_out.mean_squared(),
        fit.training.mean_squared(),
        100.0 * fit.held_out.explained().value
    );
}
