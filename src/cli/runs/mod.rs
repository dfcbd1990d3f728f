//! `hivetune runs`

mod client;
mod matches;
mod print;
mod upload;
mod watch;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use serde_json::json;

use super::run_choice::RunChoice;
use crate::{
    http::replies::{Run, Worker},
    run::Extension,
};
use client::{Client, Reply};

/// List and steer the runs and matches of a running server
///
/// A run is named by its number, or as `latest`. If the server has a token, give the same one in HIVETUNE_TOKEN.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune runs create overnight.toml
  hivetune runs list
  hivetune runs wait latest
  hivetune runs share 2 3
  hivetune runs match run:2 champion --sprt 0,20 --wait
  hivetune runs --server http://127.0.0.1:9000 extend 2 100")]
pub struct Args {
    /// The server's address
    #[arg(
        long,
        global = true,
        env = "HIVETUNE_SERVER",
        value_name = "URL",
        default_value = "http://127.0.0.1:8080"
    )]
    server: String,
    /// Print the API's JSON instead of a table
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the runs, newest first (the default)
    #[command(after_help = "Example:\n  hivetune runs list --json")]
    List,
    /// Show a run and its champion's results
    #[command(after_help = "Example:\n  hivetune runs show 2")]
    Show { id: RunChoice },
    /// Print a run's event log, oldest first
    #[command(after_help = "Example:\n  hivetune runs log latest --kind warning")]
    Log {
        id: RunChoice,
        /// Only the events of this kind
        #[arg(long, value_parser = ["state", "champion", "proof", "fault", "warning"])]
        kind: Option<String>,
    },
    /// Wait until a run has ended, and show it. It is an error if the run did not finish
    #[command(after_help = "Example:\n  hivetune runs wait latest")]
    Wait { id: RunChoice },
    /// Start a run. Weights files and a book that the run file names are sent along with it
    #[command(after_help = "Example:\n  hivetune runs create overnight.toml")]
    Create {
        /// A run file; without one, the defaults, until the run is stopped
        #[arg(value_name = "RUN.toml")]
        file: Option<PathBuf>,
    },
    /// Pause a run
    #[command(after_help = "Example:\n  hivetune runs pause 2")]
    Pause { id: RunChoice },
    /// Resume a paused, stopped or failed run
    #[command(after_help = "Example:\n  hivetune runs resume 2")]
    Resume { id: RunChoice },
    /// Stop a run and keep its results
    #[command(after_help = "Example:\n  hivetune runs stop 2")]
    Stop { id: RunChoice },
    /// Measure the champion of a paused or stopped run; `show` then has the result
    #[command(after_help = "Example:\n  hivetune runs measure 2")]
    Measure { id: RunChoice },
    /// Give a run more generations, games or minutes; a finished run goes on
    ///
    /// Its other limits stay, except one that it has reached, which is lifted.
    #[command(after_help = "Examples:
  hivetune runs extend 2 100
  hivetune runs extend latest --minutes 60")]
    Extend {
        id: RunChoice,
        /// More generations
        #[arg(required_unless_present_any = ["games", "minutes", "plateau"])]
        generations: Option<u32>,
        /// More games
        #[arg(long, value_name = "N")]
        games: Option<u64>,
        /// More minutes
        #[arg(long, value_name = "N")]
        minutes: Option<f64>,
        /// More generations without a new champion
        #[arg(long, value_name = "N")]
        plateau: Option<u32>,
    },
    /// Change a run's share of the workers
    #[command(after_help = "Example:\n  hivetune runs share 2 3")]
    Share { id: RunChoice, share: u32 },
    /// Change a run's name
    #[command(after_help = "Example:\n  hivetune runs rename 2 'first try'")]
    Rename { id: RunChoice, name: String },
    /// Start a new run with another's settings
    #[command(after_help = "Example:\n  hivetune runs clone 2 --seed 7")]
    Clone {
        id: RunChoice,
        /// The new run's name
        #[arg(long)]
        name: Option<String>,
        /// The new run's seed; with the same seed it plays the same games
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
    /// Delete a run with its games and weights, for good
    #[command(after_help = "Example:\n  hivetune runs delete 2")]
    Delete { id: RunChoice },
    /// Start a match on the server. Weights files and a book are sent along with it
    #[command(after_help = "Example:\n  hivetune runs match new.json run:2 --sprt 0,20 --wait")]
    Match(Box<matches::NewMatch>),
    /// List and steer the server's matches
    #[command(after_help = "Example:\n  hivetune runs matches show 7")]
    Matches {
        #[command(subcommand)]
        action: Option<matches::Action>,
    },
    /// List the server's workers
    #[command(after_help = "Example:\n  hivetune runs workers")]
    Workers,
    /// Print the scheduler's latest turns as CSV
    #[command(after_help = "Example:\n  hivetune runs trace > trace.csv")]
    Trace,
    /// Print `ok` if the server answers and can read its database
    #[command(after_help = "Example:\n  hivetune runs health")]
    Health,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let client = Client::new(&args.server)?;
    let shown = |run: Reply<Run>| run.shown(args.json, print::run);
    let steer = |method, id, verb: &str, body| {
        let run = client.send(method, &(client.run_path(id)? + verb), &body)?;
        anyhow::Ok(shown(run))
    };
    let text = match args.action.unwrap_or(Action::List) {
        Action::List => client
            .list("/api/runs")?
            .shown(args.json, |runs| print::runs(runs)),
        Action::Show { id } => shown(client.get(&client.run_path(id)?)?),
        Action::Log { id, kind } => {
            watch::log(&client, id, kind)?.shown(args.json, |entries| print::log(entries))
        }
        Action::Wait { id } => return watch::wait(&client, id, args.json),
        Action::Create { file } => {
            let config = file.map_or(Ok(json!({})), |file| upload::run_file(&file))?;
            shown(client.send("POST", "/api/runs", &config)?)
        }
        Action::Pause { id } => steer("POST", id, "/pause", json!({}))?,
        Action::Resume { id } => steer("POST", id, "/resume", json!({}))?,
        Action::Stop { id } => steer("POST", id, "/stop", json!({}))?,
        Action::Measure { id } => steer("POST", id, "/measure", json!({}))?,
        Action::Extend {
            id,
            generations,
            games,
            minutes,
            plateau,
        } => {
            let more = Extension {
                generations,
                games,
                minutes,
                plateau,
            };
            shown(extend(&client, id, more)?)
        }
        Action::Share { id, share } => steer("PATCH", id, "", json!({"share": share}))?,
        Action::Rename { id, name } => steer("PATCH", id, "", json!({"name": name}))?,
        Action::Clone { id, name, seed } => {
            steer("POST", id, "/clone", json!({"name": name, "seed": seed}))?
        }
        Action::Delete { id } => {
            let id = client.run_id(id)?;
            client.delete(&format!("/api/runs/{id}"))?;
            tracing::info!("deleted run {id}");
            String::new()
        }
        Action::Match(new) => return matches::start(&client, *new, args.json),
        Action::Matches { action } => {
            return matches::act(&client, action.unwrap_or(matches::Action::List), args.json);
        }
        Action::Workers => {
            let workers: Reply<Vec<Worker>> = client.get("/api/workers")?;
            workers.shown(args.json, |workers| print::workers(workers))
        }
        Action::Trace => client.text("/api/scheduler/trace")?,
        Action::Health => client.text("/healthz")?,
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// Says which limits the extension has lifted.
fn extend(client: &Client, id: RunChoice, more: Extension) -> anyhow::Result<Reply<Run>> {
    let path = client.run_path(id)?;
    let before: Run = client.get(&path)?.body;
    let after: Reply<Run> = client.send("POST", &format!("{path}/extend"), &json!(more))?;
    for limit in before.limits.0 {
        if after.body.limits.0.iter().all(|kept| kept.key != limit.key) {
            tracing::warn!("the run had reached its limit of {limit}, so that limit is lifted");
        }
    }
    Ok(after)
}
