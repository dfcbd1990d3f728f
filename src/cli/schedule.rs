use std::{io::Write, time::Duration};

use clap::value_parser;

use anyhow::Context;

use crate::{
    run::config::keys,
    worker::scheduler::{Load, simulate, trace_csv},
};

/// Simulate how runs would share the workers, and print the scheduler's turns as CSV
#[derive(clap::Args)]
#[command(
    after_help = "Example: shares 1 and 3, with pairs that take 300 ms and 2 ms
  hivetune schedule 1:300 3:2 --workers 4 --spread 0.5 > trace.csv

A running server's own trace is at /api/scheduler/trace."
)]
pub struct Args {
    /// A run's share, and the milliseconds that its pairs take (10 if left out)
    #[arg(required = true, value_name = "SHARE[:MS]", value_parser = load)]
    runs: Vec<Load>,
    /// How many workers take turns
    #[arg(long, default_value_t = 1, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    workers: u32,
    /// How many turns to print
    #[arg(long, default_value_t = 200, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    turns: u32,
    /// By what fraction of its mean a pair's time may vary, from 0 to 1
    #[arg(long, default_value_t = 0.0, value_name = "FRACTION", value_parser = fraction)]
    spread: f64,
    /// Seeds that variation
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
}

fn load(text: &str) -> anyhow::Result<Load> {
    let (share, ms) = text.split_once(':').unwrap_or((text, "10"));
    let share: u32 = share.parse().context("a share is a whole number")?;
    keys::check("share", share.into())?;
    let ms: Option<f64> = ms
        .parse()
        .ok()
        .filter(|value| (0.001..=3.6e6).contains(value));
    let ms = ms.context("a pair takes from 0.001 to 3600000 milliseconds")?;
    let cost = Duration::from_secs_f64(ms / 1000.0);
    Ok(Load { share, cost })
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    (text
        .parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value)))
    .ok_or("it must be from 0 to 1")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let trace = simulate(&args.runs, args.workers, args.spread, args.seed);
    let trace: Vec<_> = trace.take(args.turns as usize).collect();
    Ok(std::io::stdout().write_all(trace_csv(&trace).as_bytes())?)
}
